// From the text of some JSON records to their cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/known_fields.h"
#include "formats/source.h"

namespace varve::formats {

struct RecordTexts {
  std::string text;  // One record after another.
  std::vector<size_t> ends;
  std::vector<int64_t> lines;
};

// Nested objects become dotted headers, but lists, empty objects and json columns stay whole. A
// record that is no object, or gives one header two values, is a fault. Refuses invalid JSON, and
// too many fields.
RawBlock ParseRecords(RecordTexts records, const KnownFields& known, std::string_view file);

}  // namespace varve::formats
