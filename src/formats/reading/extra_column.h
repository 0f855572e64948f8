// Gathers the fields that have no column into `_extra`. formats/extra.h says what it holds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/convert.h"
#include "formats/source.h"

namespace varve::formats {

struct ExtraField {
  std::string key;
  const RawField* field = nullptr;
};

// `own` is the file's own `_extra`, if it has one. It is a fault if that is no JSON object, or
// gives a key another value than the record does.
Converted GatherExtra(std::vector<ExtraField> fields, const RawField* own, size_t rows);

}  // namespace varve::formats
