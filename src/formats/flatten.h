// From any Arrow schema to varve's columns, losing nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/convert.h"

namespace varve::formats {

// A struct's fields become columns of their own, and `name` is the dotted path as the source
// spells it, which may be no valid column name. Maps, and structs within lists, become json.
// Unsigned integers widen. A timestamp with no zone is read as UTC. A struct whose path is in
// `whole` stays one json column.
Columns FlatColumns(const arrow::Schema& schema, std::span<const std::string> whole = {});

// One for each of FlatColumns. A value that its type cannot hold, such as a timestamp with
// nanoseconds, is a fault.
std::vector<Converted> Flatten(const arrow::RecordBatch& batch,
                               std::span<const std::string> whole = {});

}  // namespace varve::formats
