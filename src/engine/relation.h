// The SQL that stands in for a table's name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/select.h"

namespace varve::engine {

struct Relation {
  struct Field {
    std::string name;
    std::string sql;  // Its value, in terms of `from`.
  };

  std::vector<Field> shown;   // What `*` gives.
  std::vector<Field> hidden;  // `_extra`, and columns with private names.
  std::string from;
};

using Relations = std::map<std::string, Relation, std::less<>>;

// Reads a binding's files, so that filters and the choice of columns still reach Parquet.
Relation ScanOf(const Binding& binding);

// The same with two more hidden columns, which tell each row's file and its number there.
Relation PlacedScanOf(const Binding& binding);
std::string FileColumn();
std::string RowColumn();

}  // namespace varve::engine
