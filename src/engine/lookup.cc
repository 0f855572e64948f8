#include "engine/lookup.h"

#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/constant_expression.hpp>
#include <duckdb/parser/expression/parameter_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>

#include "base/text.h"
#include "engine/parse.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionType;
using duckdb::ParsedExpression;

constexpr size_t kMostValues = 16;

struct QueryCounter : TreeVisitor {
  void VisitQuery(Query& query) override {
    // A second query settles it. And the visitor would refuse a WITH that is as it was parsed.
    if (++queries == 1 && query->type == duckdb::QueryNodeType::SELECT_NODE)
      TreeVisitor::VisitQuery(query);
  }

  int queries = 0;
};

// Null for anything but a string or a whole number.
Json PlainValue(const ParsedExpression& operand, const Parameters& parameters) {
  if (operand.type == ExpressionType::VALUE_PARAMETER) {
    for (const auto& [name, value] : parameters) {
      if (!EqualIgnoringCase(name, operand.Cast<duckdb::ParameterExpression>().identifier))
        continue;
      if (value.kind() == Json::Kind::kString || ParseInt(value.text())) return value;
    }
  }
  if (operand.type != ExpressionType::VALUE_CONSTANT) return {};
  const duckdb::Value& value = operand.Cast<duckdb::ConstantExpression>().value;
  if (value.IsNull()) return {};
  if (value.type() == duckdb::LogicalType::VARCHAR) return value.ToString();
  return value.type().IsIntegral() ? Json::Number(value.ToString()) : Json();
}

void Collect(const ParsedExpression& condition, const Parameters& parameters,
             std::vector<Lookup>& lookups) {
  const std::vector<const ParsedExpression*> operands = Operands(condition);
  if (condition.type == ExpressionType::CONJUNCTION_AND) {
    for (const ParsedExpression* operand : operands) Collect(*operand, parameters, lookups);
    return;
  }
  const bool compares = condition.type == ExpressionType::COMPARE_EQUAL ||
                        condition.type == ExpressionType::COMPARE_IN;
  if (!compares || operands.size() > 1 + kMostValues ||
      operands.front()->type != ExpressionType::COLUMN_REF) {
    return;
  }
  const auto& column = operands.front()->Cast<duckdb::ColumnRefExpression>();
  if (column.IsQualified()) return;
  Lookup lookup{.column = column.GetColumnName()};
  for (const ParsedExpression* operand : std::span(operands).subspan(1)) {
    if (lookup.values.emplace_back(PlainValue(*operand, parameters)).is_null()) return;
  }
  lookups.push_back(std::move(lookup));
}

}  // namespace

std::vector<Lookup> LookupsOf(const Select& select, const Parameters& parameters) {
  if (select.tables().size() != 1) return {};
  const Statement statement = Parse(select.sql());
  Query& query = statement.tree->Cast<duckdb::SelectStatement>().node;
  QueryCounter counter;
  counter.VisitQuery(query);
  if (counter.queries != 1 || query->type != duckdb::QueryNodeType::SELECT_NODE) return {};
  const auto& node = query->Cast<duckdb::SelectNode>();
  const duckdb::TableRef& table = *node.from_table;
  if (table.type != duckdb::TableReferenceType::BASE_TABLE || !table.column_name_alias.empty() ||
      table.sample || node.sample || !node.where_clause) {
    return {};
  }
  std::vector<Lookup> lookups;
  Collect(*node.where_clause, parameters, lookups);
  return lookups;
}

}  // namespace varve::engine
