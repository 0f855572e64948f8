#include "engine/edit_plan.h"

#include <fmt/format.h>

#include <duckdb/parser/expression/function_expression.hpp>
#include <duckdb/parser/statement/delete_statement.hpp>
#include <duckdb/parser/statement/insert_statement.hpp>
#include <duckdb/parser/statement/merge_into_statement.hpp>
#include <duckdb/parser/statement/update_statement.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/expressionlistref.hpp>

#include "base/limits.h"
#include "engine/functions.h"
#include "engine/guard.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::MergeActionCondition;
using duckdb::MergeActionType;
using duckdb::StatementType;

void CheckOnePerRow(const duckdb::ParsedExpression& expression, std::string_view sql) {
  const ExpressionClass kind = expression.GetExpressionClass();
  if (kind == ExpressionClass::WINDOW || kind == ExpressionClass::STAR ||
      kind == ExpressionClass::POSITIONAL_REFERENCE ||
      (kind == ExpressionClass::FUNCTION &&
       FindFunction(expression.Cast<duckdb::FunctionExpression>().function_name) !=
           FunctionKind::kScalar)) {
    throw Refusal("bad_sql",
                  fmt::format("The expression{} is not one value computed from named columns of "
                              "one row.",
                              Where(sql, Position(expression.GetQueryLocation()))),
                  "Put aggregates, windows, unnest and * in a subquery.");
  }
  for (const auto* operand : Operands(expression)) CheckOnePerRow(*operand, sql);
}

class Planner {
 public:
  explicit Planner(EditPlan& plan) : plan_(plan), guard_(plan.statement) {}

  void Plan(duckdb::SQLStatement& tree) {
    switch (tree.type) {
      case StatementType::INSERT_STATEMENT:
        PlanInsert(tree.Cast<duckdb::InsertStatement>());
        break;
      case StatementType::UPDATE_STATEMENT:
        PlanUpdate(tree.Cast<duckdb::UpdateStatement>());
        break;
      case StatementType::DELETE_STATEMENT:
        PlanDelete(tree.Cast<duckdb::DeleteStatement>());
        break;
      case StatementType::MERGE_INTO_STATEMENT:
        PlanMerge(tree.Cast<duckdb::MergeIntoStatement>());
        break;
      default:
        throw WrongStatement(tree);
    }
    if (plan_.source) guard_.VisitTable(plan_.source);
    plan_.tables = guard_.tables();
  }

 private:
  // The target comes before the CTEs, so that none of them can hide it.
  template <class Tree>
  void Begin(Tree& tree, Table target) {
    if (!tree.returning_list.empty()) {
      throw Refusal("sql_not_allowed", "RETURNING is not allowed.",
                    "An edit answers with counts. `varve diff` shows the rows that it changed.");
    }
    guard_.VisitTable(target);
    plan_.target = target->Cast<duckdb::BaseTableRef>().table_name;
    plan_.alias = target->alias;
    plan_.ctes.map = std::move(tree.cte_map.map);
    guard_.EnterCtes(plan_.ctes);
  }

  void PlanInsert(duckdb::InsertStatement& insert) {
    if (insert.on_conflict_info) {
      throw Refusal("sql_not_allowed", "ON CONFLICT, OR REPLACE and OR IGNORE are not allowed.",
                    "Use MERGE, with WHEN MATCHED and WHEN NOT MATCHED.");
    }
    auto target = duckdb::make_uniq<duckdb::BaseTableRef>();
    target->catalog_name = insert.catalog;
    target->schema_name = insert.schema;
    target->table_name = insert.table;
    Begin(insert, std::move(target));
    const bool by_name = insert.column_order == duckdb::InsertColumnOrder::INSERT_BY_NAME;
    plan_.clauses.push_back(
        {.does = Clause::kInsert, .columns = Names(insert.columns), .by_name = by_name});
    if (insert.default_values) {
      plan_.rows.emplace_back();
    } else if (auto list = insert.GetValuesList(); list && list->column_name_alias.empty()) {
      for (auto& row : list->values) plan_.rows.push_back(Values(row));
    } else {
      plan_.query = std::move(insert.select_statement->node);
      guard_.VisitQuery(plan_.query);
    }
    if (by_name && (!plan_.query || !insert.columns.empty())) {
      throw Refusal("bad_sql", "BY NAME takes a SELECT, and no list of columns.",
                    "Leave out BY NAME, or name the SELECT's columns with AS.");
    }
  }

  void PlanUpdate(duckdb::UpdateStatement& update) {
    Begin(update, std::move(update.table));
    plan_.clauses.push_back({.does = Clause::kUpdate,
                             .columns = Names(update.set_info->columns),
                             .values = Values(update.set_info->expressions)});
    plan_.source = std::move(update.from_table);
    plan_.condition = Guarded(std::move(update.set_info->condition));
  }

  void PlanDelete(duckdb::DeleteStatement& removal) {
    Begin(removal, std::move(removal.table));
    plan_.clauses.push_back({.does = Clause::kDelete});
    if (removal.using_clauses.size() > limits::kSqlDepth) throw TooDeep();
    for (Table& table : removal.using_clauses) {
      plan_.source = Joined(std::move(plan_.source), std::move(table));
    }
    plan_.condition = Guarded(std::move(removal.condition));
  }

  void PlanMerge(duckdb::MergeIntoStatement& merge) {
    Begin(merge, std::move(merge.target));
    if (merge.source->type == duckdb::TableReferenceType::JOIN) {
      throw Refusal("bad_sql", "The source of a MERGE must be one table or subquery.",
                    "Put the join in a subquery: USING (SELECT ... JOIN ...) AS source.");
    }
    plan_.is_merge = true;
    plan_.source = std::move(merge.source);
    plan_.condition = Guarded(std::move(merge.join_condition));
    plan_.using_columns = Names(merge.using_columns);
    for (auto& [when, actions] : merge.actions) {
      for (auto& action : actions) plan_.clauses.push_back(MergeClause(when, *action));
    }
  }

  Clause MergeClause(MergeActionCondition when, duckdb::MergeIntoAction& action) {
    Clause clause{.condition = Guarded(std::move(action.condition)),
                  .columns = Names(action.insert_columns),
                  .values = Values(action.expressions),
                  .by_name = action.column_order == duckdb::InsertColumnOrder::INSERT_BY_NAME};
    if (when == MergeActionCondition::WHEN_NOT_MATCHED_BY_TARGET)
      clause.when = Clause::kOnlyInSource;
    if (when == MergeActionCondition::WHEN_NOT_MATCHED_BY_SOURCE)
      clause.when = Clause::kOnlyInTarget;
    switch (action.action_type) {
      case MergeActionType::MERGE_INSERT:
        clause.does = Clause::kInsert;
        clause.copies_source = clause.values.empty() && !action.default_values;
        break;
      case MergeActionType::MERGE_UPDATE:
        clause.does = Clause::kUpdate;
        clause.copies_source = !action.update_info;
        if (clause.copies_source) break;
        clause.columns = Names(action.update_info->columns);
        clause.values = Values(action.update_info->expressions);
        break;
      case MergeActionType::MERGE_DELETE:
        clause.does = Clause::kDelete;
        break;
      case MergeActionType::MERGE_ERROR:
        clause.does = Clause::kFail;
        return clause;
      case MergeActionType::MERGE_DO_NOTHING:
        return clause;
    }
    if ((clause.does == Clause::kInsert) != (clause.when == Clause::kOnlyInSource) ||
        (clause.copies_source && clause.when == Clause::kOnlyInTarget)) {
      throw Refusal("bad_sql", "A WHEN clause of the MERGE has no row to do its action with.",
                    "MATCHED takes UPDATE or DELETE, NOT MATCHED takes INSERT, and NOT MATCHED BY "
                    "SOURCE takes DELETE or an UPDATE that lists its columns.");
    }
    return clause;
  }

  static std::vector<std::string> Names(std::vector<std::string> names) {
    for (std::string& name : names) name = ListedName(WithoutPrivateMarks(name));
    return names;
  }

  std::vector<Expression> Values(std::vector<Expression>& written) {
    std::vector<Expression> values;
    values.reserve(written.size());
    for (Expression& value : written) {
      const bool is_default = value->GetExpressionClass() == ExpressionClass::DEFAULT;
      values.push_back(is_default ? OwnExpression("NULL") : Guarded(std::move(value)));
    }
    return values;
  }

  Expression Guarded(Expression expression) {
    if (!expression) return nullptr;
    guard_.VisitExpression(expression);
    CheckOnePerRow(*expression, plan_.statement.sql);
    return expression;
  }

  EditPlan& plan_;
  Guard guard_;
};

}  // namespace

EditPlan PlanEdit(std::string_view sql) {
  EditPlan plan{.statement = Parse(sql)};
  Planner(plan).Plan(*plan.statement.tree);
  return plan;
}

}  // namespace varve::engine
