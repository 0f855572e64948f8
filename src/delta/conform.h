// From the fields and types that a Parquet file has to those that its table has.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/batch.h"
#include "delta/stored_field.h"

namespace varve::delta {

// Where each of `wanted` is among `found`: by id if it has one, else by name, exactly or else
// ignoring case. Refuses as damage to `source` fields that should have ids and have none.
std::vector<std::optional<int>> MatchFields(std::span<const StoredField> wanted,
                                            const arrow::FieldVector& found,
                                            std::string_view source);

// The same values as `field`'s logical type, with a struct's missing fields as nulls. A value that
// the type cannot hold exactly is refused as damage to `source`.
Array Conform(const Array& array, const StoredField& field, std::string_view source);

}  // namespace varve::delta
