#include "engine/relation.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "engine/deleted_rows.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

// What a compressed value takes, roughly.
constexpr uintmax_t kBytesPerValue = 3;

// DuckDB's name for the type that the files hold.
std::string StoredType(const Type& type) {
  switch (type.kind()) {
    case Type::kText:
    case Type::kJson:
      return "VARCHAR";
    case Type::kInt16:
      return "SMALLINT";
    case Type::kInt32:
      return "INTEGER";
    case Type::kInt64:
    case Type::kTime:
      return "BIGINT";
    case Type::kFloat32:
      return "FLOAT";
    case Type::kFloat64:
      return "DOUBLE";
    case Type::kDecimal:
      return fmt::format("DECIMAL({},{})", type.precision(), type.scale());
    case Type::kBool:
      return "BOOLEAN";
    case Type::kDate:
      return "DATE";
    case Type::kTimestamp:
      return "TIMESTAMPTZ";
    case Type::kList:
      return StoredType(type.element()) + "[]";
    case Type::kBinary:
      return "BLOB";
  }
  std::unreachable();
}

// SQL that gives a stored value its own type.
std::string Decoded(const std::string& value, const Type& type) {
  if (type.kind() == Type::kJson) return value + "::JSON";
  if (type.kind() == Type::kTime) return fmt::format("TIME '00:00' + to_microseconds({})", value);
  if (type.kind() != Type::kList) return value;
  const std::string item = Decoded("item", type.element());
  return item == "item" ? value : fmt::format("list_transform({}, lambda item: {})", value, item);
}

std::string ReadParquet(const Binding& binding) {
  std::vector<std::string> paths;
  paths.reserve(binding.parquet_paths.size());
  for (const std::string& path : binding.parquet_paths) paths.push_back(QuoteText(path));
  std::vector<std::string> schema;
  schema.reserve(binding.columns.size());
  for (const Column& column : binding.columns) {
    schema.push_back(fmt::format("{}: {{name: {}, type: '{}', default_value: NULL}}",
                                 QuoteText(column.name), QuoteText(StoredName(column)),
                                 StoredType(column.type)));
  }
  // Footers leave NaN out of their bounds, so without can_have_nan a filter would skip such rows.
  return fmt::format(
      "{}([{}], schema = MAP {{{}}}, hive_partitioning = false, can_have_nan = true, "
      "explicit_cardinality = {})",
      ScanFunctionOf(binding), Join(paths), Join(schema), EstimatedRows(binding));
}

}  // namespace

void Relation::Add(const std::string& name, std::string sql) {
  (name == kExtraColumn ? hidden : shown).push_back({name, std::move(sql)});
}

std::string StoredRows(const Binding& binding) {
  if (!binding.parquet_paths.empty()) return ReadParquet(binding);
  std::vector<std::string> columns = {"0 AS file_index", "0 AS file_row_number"};
  for (const Column& column : binding.columns) {
    columns.push_back(
        fmt::format("NULL::{} AS {}", StoredType(column.type), QuoteName(StoredName(column))));
  }
  return fmt::format("(SELECT {} LIMIT 0)", Join(columns));
}

// A private name leaves `file_index` and `file_row_number` to mean DuckDB's own, even where a
// dataset has such a column.
std::string StoredName(const Column& column) { return PrivateName(column.name); }

uintmax_t EstimatedRows(const Binding& binding) {
  uintmax_t bytes = 0;
  for (size_t i = 0; i < binding.parquet_paths.size(); ++i) {
    std::error_code error;
    const uintmax_t size = i < binding.file_bytes.size()
                               ? binding.file_bytes[i]
                               : std::filesystem::file_size(binding.parquet_paths[i], error);
    if (!error) bytes += size;
  }
  return 1 + bytes / (kBytesPerValue * std::max<size_t>(binding.columns.size(), 1));
}

std::string ValueOf(const Column& column) {
  return Decoded(QuoteName(StoredName(column)), column.type);
}

std::string NullOf(const Type& type) { return Decoded("NULL::" + StoredType(type), type); }

Relation ScanOf(const Binding& binding) {
  Relation scan{.from = StoredRows(binding)};
  for (const Column& column : binding.columns) scan.Add(column.name, ValueOf(column));
  return scan;
}

Relation PlacedScanOf(const Binding& binding) {
  Relation scan = ScanOf(binding);
  scan.hidden.push_back({FileColumn(), "file_index::BIGINT"});
  scan.hidden.push_back({RowColumn(), "file_row_number::BIGINT"});
  return scan;
}

std::string FileColumn() { return PrivateName("file", 1); }
std::string RowColumn() { return PrivateName("row", 1); }

}  // namespace varve::engine
