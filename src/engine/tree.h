// DuckDB's syntax trees: making them, and visiting every part of one.
#pragma once

#include <duckdb/common/optional_idx.hpp>
#include <duckdb/common/unique_ptr.hpp>
#include <optional>
#include <string>
#include <vector>

#include "engine/faults.h"

namespace duckdb {
class CommonTableExpressionMap;
class ErrorData;
class ParsedExpression;
class QueryNode;
class SelectNode;
class SelectStatement;
class SQLStatement;
class TableRef;
}  // namespace duckdb

namespace varve::engine {

using Expression = duckdb::unique_ptr<duckdb::ParsedExpression>;
using Table = duckdb::unique_ptr<duckdb::TableRef>;
using Query = duckdb::unique_ptr<duckdb::QueryNode>;

// Each parses SQL that the engine wrote itself. The tree holds no positions, so that an error
// never points into text that the person has not seen.
Query OwnQuery(const std::string& sql);
Expression OwnExpression(const std::string& sql);

Table NamedTable(std::string name, std::string alias);
Table Subquery(Query query, std::string alias);
duckdb::unique_ptr<duckdb::SelectStatement> AsStatement(Query query);

// Every pair of rows that agrees in these columns. With no `left`, just `right`.
Table Joined(Table left, Table right, const std::vector<std::string>& using_columns = {});

// The operands of an expression, without those inside its subqueries.
std::vector<const duckdb::ParsedExpression*> Operands(const duckdb::ParsedExpression& expression);

std::optional<size_t> Position(duckdb::optional_idx location);
Fault FaultOf(const duckdb::ErrorData& error);

// Visits a tree from the top. An override may replace the node, and calls a Walk function to go
// deeper. A kind of node that is not listed here is refused with `sql_not_allowed`.
class TreeVisitor {
 public:
  virtual ~TreeVisitor() = default;

  virtual void VisitQuery(Query& query);
  virtual void VisitTable(Table& table) { WalkTable(*table); }
  virtual void VisitExpression(Expression& expression) { WalkExpression(*expression); }

 protected:
  void WalkCtes(duckdb::QueryNode& query);
  void WalkBody(duckdb::QueryNode& query);  // All but its CTEs.
  void WalkModifiers(duckdb::QueryNode& query);
  void WalkTable(duckdb::TableRef& table);
  void WalkExpression(duckdb::ParsedExpression& expression);

 private:
  void WalkSelect(duckdb::SelectNode& select);
  void VisitIfPresent(Expression& expression);
  void VisitEach(std::vector<Expression>& expressions);
};

}  // namespace varve::engine
