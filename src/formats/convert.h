// The one place where a value that already has a type gets another, and loses nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/block.h"

namespace varve::formats {

struct Converted {
  Array values;
  std::vector<Fault> faults;  // The values that `to` cannot give back. They are null in `values`.
};

// Text is read in its plain form, as base/cells.h writes it. Anything converts to text.
Converted Convert(const Array& values, const Type& from, const Column& to);

// Whether `zone` is an IANA time zone, such as Europe/Berlin.
bool IsTimeZone(std::string_view zone);

}  // namespace varve::formats
