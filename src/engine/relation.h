// The SQL that stands in for a table's name.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/select.h"

namespace duckdb {
class QueryNode;
}  // namespace duckdb

namespace varve::engine {

struct Relation {
  struct Field {
    std::string name;
    std::string sql;  // Its value, in terms of `from`.
  };

  std::vector<Field> shown;   // What `*` gives.
  std::vector<Field> hidden;  // `_extra`, and columns with private names.
  std::string from;
  std::shared_ptr<duckdb::QueryNode> query;  // If set, the rows come from this, which `from` names.

  // Adds a dataset's column to the list that it belongs in.
  void Add(const std::string& name, std::string sql);
};

using Relations = std::map<std::string, Relation, std::less<>>;

// SQL for FROM that reads a binding's files, and gives each column as it is stored, under its
// StoredName. Filters and the choice of columns still reach Parquet.
std::string StoredRows(const Binding& binding);
std::string StoredName(const Column& column);

// Given a schema, DuckDB opens no file while planning, and would order joins blindly.
uintmax_t EstimatedRows(const Binding& binding);

// SQL for a column of those rows in its own type, and for a null of a type.
std::string ValueOf(const Column& column);
std::string NullOf(const Type& type);

// All of a binding, whatever its restriction.
Relation ScanOf(const Binding& binding);

// The same with two more hidden columns, which tell each row's file and its number there.
Relation PlacedScanOf(const Binding& binding);
std::string FileColumn();
std::string RowColumn();

}  // namespace varve::engine
