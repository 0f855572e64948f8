// Delta's `schemaString`, to and from varve's columns and Arrow's types.
#pragma once

#include <arrow/type_fwd.h>

#include <span>
#include <string>

#include "base/column.h"
#include "delta/actions.h"

namespace varve::delta {

// Uses only types that protocol (1, 2) has: time is stored as `long` and json as `string`, with
// varve's type in the field's metadata. A required column is not nullable.
std::string SchemaString(std::span<const Column> columns);

// Any engine's schema under its logical names, nested types and zoneless timestamps included. A
// field that SchemaString marked as time comes back as time64. Only a top-level field can be
// other than nullable. Refuses with `damaged_table`, or `unsupported_feature` for an unknown type.
std::shared_ptr<arrow::Schema> LogicalSchema(const Metadata& metadata);

}  // namespace varve::delta
