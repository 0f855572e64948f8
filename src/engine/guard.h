// The guard: decides what a person's SQL may do, before anything is bound or run.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/parse.h"
#include "engine/tree.h"

namespace duckdb {
class BaseTableRef;
class FunctionExpression;
}  // namespace duckdb

namespace varve::engine {

// Visit every part of one statement with one Guard. It refuses, with `sql_not_allowed`, unlisted
// nodes and functions, qualified tables, file names and private names. It leaves the tree so:
//  - A CTE has a private name, as has each reference that is in its scope. Every other table is a
//    dataset, in lowercase. Both have an alias.
//  - CTEs are in `cte_map` alone, without the parser's copies.
//  - A computed column has its own text as its alias, so that no rewriting shows in its name.
class Guard : public TreeVisitor {
 public:
  explicit Guard(const Statement& statement) : statement_(statement) {}

  void VisitQuery(Query& query) override;
  void VisitTable(Table& table) override;
  void VisitExpression(Expression& expression) override;

  // Visits these CTEs, and keeps them in scope for what is visited next.
  void EnterCtes(duckdb::CommonTableExpressionMap& ctes);

  // The datasets met so far, each once.
  const std::vector<std::string>& tables() const { return tables_; }

  // The names of columns met so far that have a dot, in lowercase.
  const std::set<std::string>& dotted_names() const { return dotted_names_; }

  // Whether nothing met so far uses the time or randomness.
  bool is_repeatable() const { return is_repeatable_; }

 private:
  using Cte = std::pair<std::string, std::string>;  // As written, and private.

  void VisitCte(Query& query, const Cte& cte);
  void CheckName(duckdb::BaseTableRef& table);
  void CheckCall(duckdb::FunctionExpression& call);
  void CheckFunction(const std::string& name, duckdb::optional_idx location) const;
  void CheckPublic(std::string_view name, duckdb::optional_idx location) const;
  Error NotAllowed(std::string_view what, duckdb::optional_idx location, std::string hint) const;

  const Statement& statement_;
  std::vector<Cte> ctes_in_scope_;
  size_t ctes_met_ = 0;
  std::vector<std::string> tables_;
  std::set<std::string> dotted_names_;
  bool is_repeatable_ = true;
  size_t repeats_ = 1;  // How often the expression in hand will be planned.
  size_t planned_ = 0;
};

// The refusal for a statement of the wrong kind. It names the command that would take it.
Error WrongStatement(const duckdb::SQLStatement& statement);

}  // namespace varve::engine
