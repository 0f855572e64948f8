// Nested Arrow values as JSON and back, so that a checkpoint's rows are read and written by the
// code that reads and writes a commit's lines.
#pragma once

#include <span>

#include "base/batch.h"
#include "base/json.h"

namespace varve::delta {

// A struct or map is an object, and a struct's null fields are left out. A value that statistics
// have no spelling for, such as binary or NaN, is null.
Json ValueJson(const arrow::Array& array, int64_t row);

// The schema may hold structs, text, booleans, 32- and 64-bit integers, and maps and lists of text.
Batch BatchOfObjects(const std::shared_ptr<arrow::Schema>& schema, std::span<const Json> objects);

}  // namespace varve::delta
