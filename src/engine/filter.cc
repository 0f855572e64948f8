#include "engine/filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <duckdb/parser/expression/cast_expression.hpp>
#include <duckdb/parser/expression/operator_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>

#include "base/text.h"
#include "engine/guard.h"
#include "engine/runner.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::make_uniq;

Expression OnlyCondition(duckdb::QueryNode& query) {
  if (query.type == duckdb::QueryNodeType::SELECT_NODE && query.modifiers.empty()) {
    auto& select = query.Cast<duckdb::SelectNode>();
    if (select.groups.grouping_sets.empty() && !select.having && !select.qualify &&
        !select.sample &&
        select.aggregate_handling == duckdb::AggregateHandling::STANDARD_HANDLING) {
      return std::move(select.where_clause);
    }
  }
  throw Refusal("sql_not_allowed", "A filter is one condition, with no clause after it.",
                "Write only what would follow WHERE, such as region = $region.");
}

void CheckOwnColumns(const duckdb::ParsedExpression& expression, std::string_view sql) {
  const ExpressionClass kind = expression.GetExpressionClass();
  if (kind == ExpressionClass::SUBQUERY || kind == ExpressionClass::STAR ||
      kind == ExpressionClass::POSITIONAL_REFERENCE) {
    throw Refusal("sql_not_allowed",
                  fmt::format("A filter may not use a subquery, * or #{}.",
                              Where(sql, Position(expression.GetQueryLocation()))),
                  "Name the row's own columns. To look in a list, write team IN $groups.");
  }
  for (const auto* operand : Operands(expression)) CheckOwnColumns(*operand, sql);
}

}  // namespace

Filter ParseFilter(std::string_view condition) {
  Filter filter{.statement = Parse(fmt::format("{}{}", kBeforeCondition, condition))};
  filter.condition = OnlyCondition(*filter.statement.tree->Cast<duckdb::SelectStatement>().node);
  Guard guard(filter.statement);
  guard.VisitExpression(filter.condition);
  CheckOwnColumns(*filter.condition, filter.statement.sql);
  if (!guard.is_repeatable()) {
    throw Refusal("sql_not_allowed", "A filter may not use the time or randomness.",
                  "Compare with a fixed date, or with an attribute of the asker such as $since.");
  }
  return filter;
}

Expression Filter::Tried() const {
  return make_uniq<duckdb::OperatorExpression>(
      duckdb::ExpressionType::OPERATOR_TRY,
      make_uniq<duckdb::CastExpression>(duckdb::LogicalType::BOOLEAN, condition->Copy()));
}

Parameters Filter::ParametersFrom(const Parameters& asker, const Json& absent) const {
  Parameters values;
  for (const std::string& name : statement.parameters) {
    // Lowercase comes first, so that an attribute called User cannot stand in for $user.
    auto found = asker.find(Lower(name));
    if (found == asker.end()) {
      found = std::ranges::find_if(
          asker, [&](const auto& entry) { return EqualIgnoringCase(entry.first, name); });
    }
    values[name] = found == asker.end() ? absent : found->second;
  }
  return values;
}

void CheckCondition(std::string_view condition) { ParseFilter(condition); }

void CheckFilter(std::string_view condition, const Columns& columns, Runner& runner) {
  const Parameters samples =
      ParseFilter(condition).ParametersFrom({{"groups", Json::Array({"1"})}}, "1");
  CheckFilter(condition, samples, columns, runner);
}

void CheckFilter(std::string_view condition, const Parameters& parameters, const Columns& columns,
                 Runner& runner) {
  CheckCondition(condition);
  const auto type_of = [&](const std::string& sql) {
    return runner.Run(Select(sql), {{"#", {.columns = columns}}}, parameters, {})
        ->columns()[0]
        .type;
  };
  // As a value, faults are placed in its own text. As a condition, aggregates are refused.
  const Type type = type_of(fmt::format("{}{}\nFROM \"#\"", kBeforeValue, condition));
  type_of(fmt::format("FROM \"#\" WHERE TRY(({}\n)::BOOLEAN)", condition));
  if (type.kind() != Type::kBool) {
    throw Refusal("bad_sql",
                  fmt::format("The filter gives {}, not true or false.", type.ToString()),
                  "Compare it with something, as in region = $region.");
  }
}

}  // namespace varve::engine
