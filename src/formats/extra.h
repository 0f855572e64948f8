// `_extra`: the fields of a record that have no column, as one canonical JSON object.
//
// Keys are the file's headers or dotted paths, sorted. Blank fields are left out, and with no
// field left `_extra` is null.
#pragma once

#include "base/json.h"
#include "formats/convert.h"

namespace varve::formats {

struct Extracted {
  Converted column;
  Array extra;  // What is left. A value that did not convert stays here.
};

// Moves the field that `column` matches out of each row's `_extra`. `memory` is a Reader's, and
// says how such values are spelled.
Extracted ExtractFromExtra(const Array& extra, const Column& column, const Json& memory);

}  // namespace varve::formats
