// A table's fields as its Parquet files hold them.
#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/column.h"
#include "delta/table.h"

namespace varve::delta {

enum class ColumnMapping { kNone, kName, kId };

struct StoredField {
  std::shared_ptr<arrow::Field> logical;
  std::string name;           // In files, statistics and partition values.
  std::optional<int64_t> id;  // If there is one, files are matched by it and not by name.

  // A struct's fields, a list's element, or a map's key and value.
  std::vector<StoredField> children;
};

ColumnMapping MappingOf(const Snapshot& snapshot);

// Each refuses as LogicalSchema does.
Json ParseSchemaJson(const Metadata& metadata);
std::vector<StoredField> StoredFields(const Metadata& metadata, ColumnMapping mapping);

std::vector<StoredField> StoredFields(std::span<const Column> columns);
std::shared_ptr<arrow::Schema> LogicalSchema(std::span<const StoredField> fields);

}  // namespace varve::delta
