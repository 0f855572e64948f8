// The columns that a partitioned table keeps in its log and not in its files.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "delta/stored_field.h"
#include "delta/value.h"

namespace varve::delta {

struct PartitionValue {
  size_t position;             // Among the table's fields.
  std::optional<Value> value;  // Nothing for null.
};

// Refuses, with `damaged_table`, a value that is not of its column's type.
std::vector<PartitionValue> ReadPartitionValues(const Metadata& metadata,
                                                std::span<const StoredField> fields,
                                                const DataFile& file);

}  // namespace varve::delta
