#include "engine/plain_comparison.h"

#include <algorithm>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/comparison_expression.hpp>
#include <duckdb/parser/expression/conjunction_expression.hpp>
#include <duckdb/parser/expression/constant_expression.hpp>
#include <duckdb/parser/expression/operator_expression.hpp>
#include <duckdb/planner/expression/bound_between_expression.hpp>
#include <duckdb/planner/expression/bound_columnref_expression.hpp>
#include <duckdb/planner/expression/bound_constant_expression.hpp>
#include <duckdb/planner/expression_iterator.hpp>
#include <duckdb/planner/operator/logical_get.hpp>

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::ExpressionType;
using duckdb::make_uniq;

Expression PlainOperand(const duckdb::Expression& operand, const duckdb::LogicalGet& scan) {
  if (operand.GetExpressionClass() == ExpressionClass::BOUND_CONSTANT) {
    return make_uniq<duckdb::ConstantExpression>(
        operand.Cast<duckdb::BoundConstantExpression>().value);
  }
  if (operand.GetExpressionClass() != ExpressionClass::BOUND_COLUMN_REF) return nullptr;
  const duckdb::ColumnBinding column = operand.Cast<duckdb::BoundColumnRefExpression>().binding;
  if (column.table_index != scan.table_index) return nullptr;
  return make_uniq<duckdb::ColumnRefExpression>(
      scan.names[scan.GetColumnIds()[column.column_index].GetPrimaryIndex()]);
}

// Text with a collation or an alias, such as JSON, counts as another type.
bool IsPlainType(const duckdb::LogicalType& type) {
  return !type.IsNested() && !type.HasAlias() &&
         (type.id() != duckdb::LogicalTypeId::VARCHAR ||
          duckdb::StringType::GetCollation(type).empty());
}

}  // namespace

Expression PlainComparison(const duckdb::Expression& condition, const duckdb::LogicalGet& scan) {
  duckdb::vector<Expression> operands;
  std::optional<duckdb::LogicalType> shared_type;
  bool is_plain = true;
  duckdb::ExpressionIterator::EnumerateChildren(condition, [&](const duckdb::Expression& operand) {
    if (!shared_type) shared_type = operand.return_type;
    operands.push_back(PlainOperand(operand, scan));
    is_plain = is_plain && operands.back() && IsPlainType(operand.return_type) &&
               operand.return_type == *shared_type;
  });
  if (!is_plain) return nullptr;

  const auto compare = [&](ExpressionType how, size_t right) {
    return make_uniq<duckdb::ComparisonExpression>(how, operands[0]->Copy(),
                                                   std::move(operands[right]));
  };
  if (condition.GetExpressionClass() == ExpressionClass::BOUND_COMPARISON) {
    return compare(condition.GetExpressionType(), 1);
  }
  if (condition.GetExpressionClass() == ExpressionClass::BOUND_BETWEEN) {
    const auto& between = condition.Cast<duckdb::BoundBetweenExpression>();
    return make_uniq<duckdb::ConjunctionExpression>(ExpressionType::CONJUNCTION_AND,
                                                    compare(between.LowerComparisonType(), 1),
                                                    compare(between.UpperComparisonType(), 2));
  }
  if (condition.GetExpressionType() != ExpressionType::COMPARE_IN) return nullptr;
  return make_uniq<duckdb::OperatorExpression>(ExpressionType::COMPARE_IN, std::move(operands));
}

}  // namespace varve::engine
