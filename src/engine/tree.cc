#include "engine/tree.h"

#include <duckdb/common/error_data.hpp>
#include <duckdb/parser/expression/subquery_expression.hpp>
#include <duckdb/parser/parsed_expression_iterator.hpp>
#include <duckdb/parser/parser.hpp>
#include <duckdb/parser/query_node/recursive_cte_node.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/query_node/set_operation_node.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/expressionlistref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>
#include <duckdb/parser/tableref/pivotref.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>
#include <duckdb/parser/tableref/table_function_ref.hpp>

#include "base/text.h"

namespace varve::engine {
namespace {

using duckdb::ExceptionType;
using duckdb::ExpressionClass;
using duckdb::ParsedExpressionIterator;
using duckdb::QueryNodeType;
using duckdb::TableReferenceType;

Error NotListed() {
  return Refusal("sql_not_allowed", "The SQL uses a construct that varve does not run.",
                 "Write it as a plain SELECT over datasets.");
}

class PositionEraser : public TreeVisitor {
 public:
  void VisitTable(Table& table) override {
    table->query_location = {};
    WalkTable(*table);
  }

  void VisitExpression(Expression& expression) override {
    expression->SetQueryLocation({});
    WalkExpression(*expression);
  }
};

Fault::Kind KindOf(ExceptionType type) {
  switch (type) {
    case ExceptionType::PARSER:
    case ExceptionType::SYNTAX:
      return Fault::kSyntax;
    case ExceptionType::BINDER:
    case ExceptionType::CATALOG:
    case ExceptionType::MISMATCH_TYPE:
    case ExceptionType::NOT_IMPLEMENTED:
      return Fault::kMeaning;
    case ExceptionType::IO:
    case ExceptionType::PERMISSION:
      return Fault::kFile;
    case ExceptionType::OUT_OF_MEMORY:
      return Fault::kMemory;
    case ExceptionType::CONSTRAINT:  // No table has one, so only the barrier throws this.
      return Fault::kPolicy;
    case ExceptionType::FATAL:
    case ExceptionType::INTERNAL:
      return Fault::kInternal;
    default:
      return Fault::kValue;
  }
}

}  // namespace

Query OwnQuery(const std::string& sql) {
  duckdb::Parser parser;
  parser.ParseQuery(sql);
  Query query = std::move(parser.statements[0]->Cast<duckdb::SelectStatement>().node);
  PositionEraser().VisitQuery(query);
  return query;
}

Expression OwnExpression(const std::string& sql) {
  return std::move(OwnQuery("SELECT " + sql)->Cast<duckdb::SelectNode>().select_list[0]);
}

Table NamedTable(std::string name, std::string alias) {
  auto table = duckdb::make_uniq<duckdb::BaseTableRef>();
  table->table_name = std::move(name);
  table->alias = std::move(alias);
  return table;
}

Table Joined(Table left, Table right, const std::vector<std::string>& using_columns) {
  if (!left) return right;
  auto join = duckdb::make_uniq<duckdb::JoinRef>(
      using_columns.empty() ? duckdb::JoinRefType::CROSS : duckdb::JoinRefType::REGULAR);
  join->left = std::move(left);
  join->right = std::move(right);
  join->using_columns.assign(using_columns.begin(), using_columns.end());
  return join;
}

Table Subquery(Query query, std::string alias) {
  return duckdb::make_uniq<duckdb::SubqueryRef>(AsStatement(std::move(query)), std::move(alias));
}

duckdb::unique_ptr<duckdb::SelectStatement> AsStatement(Query query) {
  auto statement = duckdb::make_uniq<duckdb::SelectStatement>();
  statement->node = std::move(query);
  return statement;
}

std::vector<const duckdb::ParsedExpression*> Operands(const duckdb::ParsedExpression& expression) {
  std::vector<const duckdb::ParsedExpression*> operands;
  ParsedExpressionIterator::EnumerateChildren(
      expression, [&](const duckdb::ParsedExpression& child) { operands.push_back(&child); });
  return operands;
}

std::optional<size_t> Position(duckdb::optional_idx location) {
  if (!location.IsValid()) return std::nullopt;
  return location.GetIndex();
}

Fault FaultOf(const duckdb::ErrorData& error) {
  Fault fault{.kind = KindOf(error.Type()), .message = error.RawMessage()};
  if (const auto at = error.ExtraInfo().find("position"); at != error.ExtraInfo().end()) {
    fault.position = ParseInt(at->second);
  }
  return fault;
}

void TreeVisitor::VisitQuery(Query& query) {
  WalkCtes(*query);
  WalkBody(*query);
}

void TreeVisitor::WalkCtes(duckdb::QueryNode& query) {
  for (auto& [name, cte] : query.cte_map.map) {
    VisitQuery(cte->query->node);
    VisitEach(cte->key_targets);
  }
}

void TreeVisitor::WalkBody(duckdb::QueryNode& query) {
  switch (query.type) {
    case QueryNodeType::SELECT_NODE:
      WalkSelect(query.Cast<duckdb::SelectNode>());
      break;
    case QueryNodeType::SET_OPERATION_NODE:
      VisitQuery(query.Cast<duckdb::SetOperationNode>().left);
      VisitQuery(query.Cast<duckdb::SetOperationNode>().right);
      break;
    case QueryNodeType::RECURSIVE_CTE_NODE:
      VisitQuery(query.Cast<duckdb::RecursiveCTENode>().left);
      VisitQuery(query.Cast<duckdb::RecursiveCTENode>().right);
      VisitEach(query.Cast<duckdb::RecursiveCTENode>().key_targets);
      break;
    default:
      throw NotListed();
  }
  WalkModifiers(query);
}

void TreeVisitor::WalkModifiers(duckdb::QueryNode& query) {
  ParsedExpressionIterator::EnumerateQueryNodeModifiers(
      query, [this](Expression& child) { VisitExpression(child); });
}

void TreeVisitor::WalkSelect(duckdb::SelectNode& select) {
  VisitEach(select.select_list);
  VisitTable(select.from_table);
  VisitIfPresent(select.where_clause);
  VisitEach(select.groups.group_expressions);
  VisitIfPresent(select.having);
  VisitIfPresent(select.qualify);
}

void TreeVisitor::WalkTable(duckdb::TableRef& table) {
  switch (table.type) {
    case TableReferenceType::BASE_TABLE:
    case TableReferenceType::EMPTY_FROM:
      return;
    case TableReferenceType::SUBQUERY:
      VisitQuery(table.Cast<duckdb::SubqueryRef>().subquery->node);
      return;
    case TableReferenceType::JOIN:
      VisitTable(table.Cast<duckdb::JoinRef>().left);
      VisitTable(table.Cast<duckdb::JoinRef>().right);
      VisitIfPresent(table.Cast<duckdb::JoinRef>().condition);
      return;
    case TableReferenceType::EXPRESSION_LIST:
      for (auto& row : table.Cast<duckdb::ExpressionListRef>().values) VisitEach(row);
      return;
    case TableReferenceType::TABLE_FUNCTION:
      if (table.Cast<duckdb::TableFunctionRef>().subquery) throw NotListed();
      WalkExpression(*table.Cast<duckdb::TableFunctionRef>().function);
      return;
    case TableReferenceType::PIVOT: {
      auto& pivot = table.Cast<duckdb::PivotRef>();
      VisitTable(pivot.source);
      VisitEach(pivot.aggregates);
      for (duckdb::PivotColumn& column : pivot.pivots) {
        if (column.subquery || !column.pivot_enum.empty()) throw NotListed();
        VisitEach(column.pivot_expressions);
        for (duckdb::PivotColumnEntry& entry : column.entries) VisitIfPresent(entry.expr);
      }
      return;
    }
    default:
      throw NotListed();
  }
}

void TreeVisitor::WalkExpression(duckdb::ParsedExpression& expression) {
  switch (expression.GetExpressionClass()) {
    case ExpressionClass::SUBQUERY:
      VisitQuery(expression.Cast<duckdb::SubqueryExpression>().subquery->node);
      [[fallthrough]];
    case ExpressionClass::BETWEEN:
    case ExpressionClass::CASE:
    case ExpressionClass::CAST:
    case ExpressionClass::COLLATE:
    case ExpressionClass::COLUMN_REF:
    case ExpressionClass::COMPARISON:
    case ExpressionClass::CONJUNCTION:
    case ExpressionClass::CONSTANT:
    case ExpressionClass::FUNCTION:
    case ExpressionClass::LAMBDA:
    case ExpressionClass::OPERATOR:
    case ExpressionClass::PARAMETER:
    case ExpressionClass::POSITIONAL_REFERENCE:
    case ExpressionClass::STAR:
    case ExpressionClass::WINDOW:
      ParsedExpressionIterator::EnumerateChildren(
          expression, [this](Expression& child) { VisitExpression(child); });
      return;
    default:
      throw NotListed();
  }
}

void TreeVisitor::VisitIfPresent(Expression& expression) {
  if (expression) VisitExpression(expression);
}

void TreeVisitor::VisitEach(std::vector<Expression>& expressions) {
  for (Expression& expression : expressions) VisitExpression(expression);
}

}  // namespace varve::engine
