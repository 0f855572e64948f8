// One SELECT in Trino's SQL: that it is one, and where it names datasets.
//
// This is no parser, and what it finds is not what confines a statement: trino/rewrite.h says what
// does. A name that it overlooks stays as it is, and Trino finds no such table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trino/tokens.h"

namespace varve::trino {

constexpr size_t kMostTables = 100;

// One SELECT ... FROM within the statement. Its numbers are positions among the tokens.
struct Clause {
  std::vector<size_t> stars;     // Those in its list of columns.
  std::vector<size_t> datasets;  // Those that its FROM names.
  size_t relations = 0;          // All that its FROM joins.
};

class Select {
 public:
  // Refuses with `sql_not_allowed` any other statement, several, a table with a schema or catalog,
  // a table function and an inline function. Refuses as engine::Select does what is too long or
  // too deep.
  explicit Select(std::string_view sql);

  const std::string& sql() const { return sql_; }

  // Without comments or a last semicolon, and between two of the kind kEnd.
  const std::vector<Token>& tokens() const { return tokens_; }

  const std::vector<Clause>& clauses() const { return clauses_; }

  // The tables that it reads, apart from its own CTEs: in lowercase, each once, in order of use.
  const std::vector<std::string>& tables() const { return tables_; }

  // False if it uses the time or randomness.
  bool is_repeatable() const;

 private:
  class Walk;

  std::string sql_;
  std::vector<Token> tokens_;
  std::vector<Clause> clauses_;
  std::vector<std::string> tables_;
};

}  // namespace varve::trino
