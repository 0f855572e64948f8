// From a person's SQL to the tree of its one statement.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/tokens.h"
#include "engine/tree.h"

namespace varve::engine {

struct Statement {
  std::string sql;  // What the tree's positions count in.
  duckdb::unique_ptr<duckdb::SQLStatement> tree;
  std::vector<std::string> parameters;  // Their names, or "1", "2" and so on.
  std::vector<Extent> selected_columns;
};

// Refuses with `bad_sql` what does not parse, with `sql_not_allowed` several statements, and with
// `sql_too_long` or `sql_too_deep` what passes a limit.
Statement Parse(std::string_view sql);

}  // namespace varve::engine
