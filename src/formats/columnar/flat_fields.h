// What formats/flatten.h does, in the form in which a source hands it on.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "formats/source.h"

namespace varve::formats {

// Whether the struct at a dotted path stays one json column.
using StaysWhole = std::function<bool(std::string_view)>;

std::vector<RawField> FlatFields(const arrow::RecordBatch& batch, const StaysWhole& stays_whole);

}  // namespace varve::formats
