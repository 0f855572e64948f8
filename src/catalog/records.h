// Keeps a struct that lists its fields (base/fields.h) as a row of the table `Record::kTable`,
// whose columns have the fields' names. The first field is the primary key.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/binding.h"
#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::catalog {

// What is no text, number, time or enum is stored as JSON.
template <class T>
Value Stored(const T& value) {
  if constexpr (std::same_as<T, std::string> || std::same_as<T, int64_t>) {
    return value;
  } else if constexpr (std::same_as<T, bool>) {
    return int64_t{value};
  } else if constexpr (std::same_as<T, Instant>) {
    return value.micros;
  } else if constexpr (std::is_enum_v<T>) {
    return ToValue(value);
  } else if constexpr (binding_detail::kIs<T, std::optional>) {
    return value ? Stored(*value) : Value();
  } else {
    return ToJson(value).Dump();
  }
}

namespace records_detail {

template <class T>
void Read(const Row& row, size_t column, T& value) {
  if constexpr (std::same_as<T, std::string>) {
    value = row.Text(column);
  } else if constexpr (std::integral<T>) {
    value = static_cast<T>(row.Integer(column));
  } else if constexpr (std::same_as<T, Instant>) {
    value.micros = row.Integer(column);
  } else if constexpr (std::is_enum_v<T>) {
    value = ToEnum<T>(row.Text(column));
  } else if constexpr (binding_detail::kIs<T, std::optional>) {
    if (!row.IsNull(column)) Read(row, column, value.emplace());
  } else {
    constexpr std::string_view kDocument = "A record in the catalog";
    value =
        FromJson<T>(Json::Parse(row.Text(column), kDocument), kDocument, UnknownFields::kIgnore);
  }
}

using Names = std::vector<std::string_view>;

template <class Record>
Names ColumnsOf() {
  Names names;
  const Record example{};
  example.Fields([&](const auto&, const FieldInfo& field) { names.push_back(field.name); });
  return names;
}

template <class Record>
std::vector<Value> ValuesOf(const Record& record) {
  std::vector<Value> values;
  record.Fields([&](const auto& member, const FieldInfo&) { values.push_back(Stored(member)); });
  return values;
}

std::string SelectSql(std::string_view table, const Names& columns, std::string_view rest);
std::string InsertSql(std::string_view table, const Names& columns);
std::string UpdateSql(std::string_view table, const Names& columns);

}  // namespace records_detail

// `rest` follows the table's name: "WHERE name = $1".
template <class Record>
std::vector<Record> Select(Catalog& catalog, std::string_view rest,
                           const std::vector<Value>& parameters = {}) {
  std::vector<Record> records;
  for (const Row& row : catalog.Run(
           records_detail::SelectSql(Record::kTable, records_detail::ColumnsOf<Record>(), rest),
           parameters)) {
    size_t column = 0;
    records.emplace_back().Fields(
        [&](auto& member, const FieldInfo&) { records_detail::Read(row, column++, member); });
  }
  return records;
}

template <class Record>
std::optional<Record> SelectOne(Catalog& catalog, std::string_view rest,
                                const std::vector<Value>& parameters) {
  std::vector<Record> records = Select<Record>(catalog, rest, parameters);
  if (records.empty()) return std::nullopt;
  return std::move(records.front());
}

template <class Record>
void Insert(Catalog& catalog, const Record& record) {
  catalog.Run(records_detail::InsertSql(Record::kTable, records_detail::ColumnsOf<Record>()),
              records_detail::ValuesOf(record));
}

template <class Record>
void Update(Catalog& catalog, const Record& record) {
  catalog.Run(records_detail::UpdateSql(Record::kTable, records_detail::ColumnsOf<Record>()),
              records_detail::ValuesOf(record));
}

}  // namespace varve::catalog
