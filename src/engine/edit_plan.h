// The four kinds of edit in one form, with every part passed by the guard.
#pragma once

#include <duckdb/parser/query_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <duckdb/parser/tableref.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "engine/parse.h"
#include "engine/tree.h"

namespace varve::engine {

// One WHEN of a MERGE, or the whole of what another statement does.
struct Clause {
  enum When { kMatched, kOnlyInSource, kOnlyInTarget };
  enum Does { kInsert, kUpdate, kDelete, kNothing, kFail };

  When when = kMatched;
  Does does = kNothing;
  Expression condition;              // May be null.
  std::vector<std::string> columns;  // As written. An insert may list none.
  std::vector<Expression> values;    // For kFail, the message if there is one.
  bool copies_source = false;        // INSERT * or UPDATE SET *.
  bool by_name = false;
};

struct EditPlan {
  Statement statement;
  bool is_merge = false;
  std::string target;
  std::string alias;
  std::vector<std::string> tables;
  duckdb::CommonTableExpressionMap ctes;
  std::vector<Clause> clauses;

  // What the target is joined with, and how. Each may be absent.
  Table source;
  Expression condition;
  std::vector<std::string> using_columns;

  // An INSERT has one of these.
  std::vector<std::vector<Expression>> rows;
  Query query;
};

// DEFAULT becomes NULL. Every value and condition gives one result for one row: aggregates,
// windows, unnest and stars are refused there with `bad_sql`.
EditPlan PlanEdit(std::string_view sql);

}  // namespace varve::engine
