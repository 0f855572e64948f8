#include "formats/flatten.h"

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "formats/columnar/flat_fields.h"
#include "formats/columnar/plain_array.h"

namespace varve::formats {
namespace {

bool Spreads(const arrow::DataType& type, const std::string& path, const StaysWhole& stays_whole) {
  return type.id() == arrow::Type::STRUCT && type.num_fields() > 0 && !stays_whole(path);
}

StaysWhole OneOf(std::span<const std::string> paths) {
  return [paths](std::string_view path) { return std::ranges::contains(paths, path); };
}

void AddColumns(const arrow::DataType& type, const std::string& path, const StaysWhole& stays_whole,
                Columns& columns) {
  if (!Spreads(type, path, stays_whole)) {
    return columns.push_back({.name = path, .type = PlainType(type)});
  }
  for (const auto& field : type.fields()) {
    AddColumns(*field->type(), path + "." + field->name(), stays_whole, columns);
  }
}

void AddFields(const Array& values, const std::string& path, const StaysWhole& stays_whole,
               std::vector<Array> parents, std::vector<RawField>& fields) {
  const arrow::DataType& type = *values->type();
  if (!Spreads(type, path, stays_whole)) {
    Converted plain = ToPlain(values, parents);
    return fields.push_back({.header = path,
                             .typed = std::move(plain.values),
                             .type = PlainType(type),
                             .zoneless = IsZoneless(type),
                             .faults = std::move(plain.faults)});
  }
  parents.push_back(values);
  for (int i = 0; i < type.num_fields(); ++i) {
    AddFields(static_cast<const arrow::StructArray&>(*values).field(i),
              path + "." + type.field(i)->name(), stays_whole, parents, fields);
  }
}

}  // namespace

std::vector<RawField> FlatFields(const arrow::RecordBatch& batch, const StaysWhole& stays_whole) {
  std::vector<RawField> fields;
  for (int i = 0; i < batch.num_columns(); ++i) {
    AddFields(batch.column(i), batch.column_name(i), stays_whole, {}, fields);
  }
  return fields;
}

Columns FlatColumns(const arrow::Schema& schema, std::span<const std::string> whole) {
  Columns columns;
  for (const auto& field : schema.fields()) {
    AddColumns(*field->type(), field->name(), OneOf(whole), columns);
  }
  return columns;
}

std::vector<Converted> Flatten(const arrow::RecordBatch& batch,
                               std::span<const std::string> whole) {
  std::vector<Converted> columns;
  for (RawField& field : FlatFields(batch, OneOf(whole))) {
    for (Fault& fault : field.faults) fault.column = columns.size();
    columns.push_back({std::move(field.typed), std::move(field.faults)});
  }
  return columns;
}

}  // namespace varve::formats
