#include "engine/guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>
#include <duckdb/parser/expression/window_expression.hpp>
#include <duckdb/parser/query_node/cte_node.hpp>
#include <duckdb/parser/query_node/recursive_cte_node.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>
#include <duckdb/parser/tableref/table_function_ref.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "engine/functions.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::QueryNodeType;
using duckdb::StatementType;
using duckdb::TableReferenceType;

// The most expressions that DuckDB may have to plan, counting each time that it repeats one.
constexpr size_t kPlannedExpressions = 5 * limits::kSqlCharacters;

constexpr std::string_view kLoadFirst = "To query a file, load it first with `varve load`.";

// The parser wraps a query in one node for each CTE, which only repeats its `cte_map`.
void UnwrapCtes(Query& query) {
  while (query->type == QueryNodeType::CTE_NODE) {
    Query child = std::move(query->Cast<duckdb::CTENode>().child);
    for (auto& modifier : query->modifiers) child->modifiers.push_back(std::move(modifier));
    query = std::move(child);
  }
}

bool HasStar(const duckdb::ParsedExpression& expression) {
  return expression.GetExpressionClass() == ExpressionClass::STAR ||
         std::ranges::any_of(Operands(expression), [](auto* child) { return HasStar(*child); });
}

std::optional<size_t> AnyPosition(const duckdb::ParsedExpression& expression) {
  std::optional<size_t> position = Position(expression.GetQueryLocation());
  for (const auto* operand : Operands(expression)) {
    if (!position) position = AnyPosition(*operand);
  }
  return position;
}

// The column as the person wrote it, on one line. Failing that, as DuckDB prints it.
std::string NameOf(const duckdb::ParsedExpression& column, const Statement& statement) {
  const size_t at = AnyPosition(column).value_or(statement.sql.size());
  const auto extent = std::ranges::find_if(statement.selected_columns,
                                           [&](Extent e) { return e.begin <= at && at < e.end; });
  if (extent == statement.selected_columns.end()) return column.ToString();
  std::string name;
  for (const char c :
       std::string_view(statement.sql).substr(0, extent->end).substr(extent->begin)) {
    const bool blank = static_cast<unsigned char>(c) <= ' ';
    if (!blank || !name.ends_with(' ')) name += blank ? ' ' : c;
  }
  return name.contains("--") || name.contains("/*") ? column.ToString() : std::string(Trim(name));
}

void NameComputedColumns(duckdb::SelectNode& select, const Statement& statement) {
  if (select.select_list.size() > limits::kColumns) {
    throw Refusal("sql_too_long",
                  fmt::format("A SELECT lists over {} columns.", Grouped(limits::kColumns)),
                  "Select fewer.");
  }
  for (Expression& column : select.select_list) {
    const ExpressionClass kind = column->GetExpressionClass();
    if (column->HasAlias() || kind == ExpressionClass::COLUMN_REF ||
        kind == ExpressionClass::POSITIONAL_REFERENCE || HasStar(*column)) {
      continue;
    }
    column->SetAlias(Shorten(NameOf(*column, statement), limits::kColumnNameLength));
  }
}

// About how many times DuckDB plans what is inside this expression.
size_t Repeats(const duckdb::ParsedExpression& expression) {
  if (expression.GetExpressionClass() == ExpressionClass::SUBQUERY) return 2;
  if (expression.GetExpressionClass() != ExpressionClass::FUNCTION) return 1;
  return RepeatsArguments(expression.Cast<duckdb::FunctionExpression>().function_name) ? 4 : 1;
}

}  // namespace

void Guard::VisitQuery(Query& query) {
  UnwrapCtes(query);
  const size_t outer_ctes = ctes_in_scope_.size();
  EnterCtes(query->cte_map);
  if (query->type == QueryNodeType::SELECT_NODE) {
    NameComputedColumns(query->Cast<duckdb::SelectNode>(), statement_);
    if (query->Cast<duckdb::SelectNode>().sample) is_repeatable_ = false;
  }
  WalkBody(*query);
  ctes_in_scope_.resize(outer_ctes);
}

void Guard::EnterCtes(duckdb::CommonTableExpressionMap& ctes) {
  duckdb::CommonTableExpressionMap renamed;
  for (auto& [name, info] : ctes.map) {
    const Cte cte(name, PrivateName(name, ++ctes_met_));
    VisitCte(info->query->node, cte);
    for (Expression& key : info->key_targets) VisitExpression(key);
    ctes_in_scope_.push_back(cte);
    renamed.map[cte.second] = std::move(info);
  }
  ctes.map = std::move(renamed.map);
}

// A CTE sees its own name only in the second branch of a recursive union.
void Guard::VisitCte(Query& query, const Cte& cte) {
  UnwrapCtes(query);
  if (query->type != QueryNodeType::RECURSIVE_CTE_NODE) {
    VisitQuery(query);
    return;
  }
  auto& recursive = query->Cast<duckdb::RecursiveCTENode>();
  recursive.ctename = cte.second;
  const size_t outer_ctes = ctes_in_scope_.size();
  EnterCtes(recursive.cte_map);
  VisitQuery(recursive.left);
  ctes_in_scope_.insert(ctes_in_scope_.begin() + outer_ctes, cte);
  VisitQuery(recursive.right);
  for (Expression& key : recursive.key_targets) VisitExpression(key);
  WalkModifiers(recursive);
  ctes_in_scope_.resize(outer_ctes);
}

void Guard::VisitTable(Table& table) {
  if (table->sample) is_repeatable_ = false;
  if (table->type == TableReferenceType::BASE_TABLE) {
    CheckName(table->Cast<duckdb::BaseTableRef>());
  } else if (table->type == TableReferenceType::JOIN) {
    for (std::string& name : table->Cast<duckdb::JoinRef>().using_columns) {
      CheckPublic(name, table->query_location);
      name = ListedName(name);
    }
  } else if (table->type == TableReferenceType::SHOW_REF) {
    throw Refusal("sql_not_allowed", "SHOW, DESCRIBE and SUMMARIZE are not allowed.",
                  "`varve list` names the datasets, and `varve show NAME` describes one.");
  } else if (table->type == TableReferenceType::TABLE_FUNCTION) {
    const auto& call =
        table->Cast<duckdb::TableFunctionRef>().function->Cast<duckdb::FunctionExpression>();
    if (!call.schema.empty() || !IsTableFunction(call.function_name)) {
      const std::vector<std::string> allowed = TableFunctionNames();
      throw NotAllowed(
          fmt::format("The table function {}", Shorten(call.function_name)), table->query_location,
          fmt::format("{}FROM takes datasets and the functions {}. {}",
                      Suggestion(call.function_name, allowed), Join(allowed), kLoadFirst));
    }
  }
  WalkTable(*table);
}

void Guard::CheckName(duckdb::BaseTableRef& table) {
  const std::string written = table.table_name;
  CheckPublic(written, table.query_location);
  const auto cte = std::find_if(ctes_in_scope_.rbegin(), ctes_in_scope_.rend(),
                                [&](const Cte& c) { return EqualIgnoringCase(c.first, written); });
  const bool is_cte = cte != ctes_in_scope_.rend();
  const bool is_recurring = is_cte && table.schema_name == "recurring";
  if (!table.catalog_name.empty() || (!table.schema_name.empty() && !is_recurring)) {
    throw NotAllowed(
        fmt::format("The qualified name {}.{}", Shorten(table.schema_name), Shorten(written)),
        table.query_location, fmt::format("Name a dataset with no dot. {}", kLoadFirst));
  }
  if (table.at_clause) {
    throw NotAllowed("AT", table.query_location, "Choose a version with --at NAME=VERSION.");
  }
  if (table.alias.empty()) table.alias = written;
  if (is_cte) {
    table.table_name = cte->second;
    return;
  }
  // NAME/PATH stands for a source's resource, and is bound like any other name.
  const std::string head = written.substr(0, written.find('/'));
  if (written.starts_with('/') || head.find_first_of(".\\:*~") != std::string::npos) {
    throw NotAllowed(fmt::format("The file name {}", Shorten(written)), table.query_location,
                     std::string(kLoadFirst));
  }
  table.table_name = Lower(written);
  if (!std::ranges::contains(tables_, table.table_name)) tables_.push_back(table.table_name);
}

void Guard::VisitExpression(Expression& expression) {
  const duckdb::optional_idx location = expression->GetQueryLocation();
  switch (expression->GetExpressionClass()) {
    case ExpressionClass::FUNCTION:
      CheckCall(expression->Cast<duckdb::FunctionExpression>());
      break;
    case ExpressionClass::WINDOW: {
      auto& window = expression->Cast<duckdb::WindowExpression>();
      CheckFunction(window.function_name, location);
      if (Varies(window.function_name, window.children.size())) is_repeatable_ = false;
      if (!window.schema.empty()) throw NotAllowed("A dot", location, "Write f(x) OVER (...).");
      break;
    }
    case ExpressionClass::COLUMN_REF: {
      const auto& parts = expression->Cast<duckdb::ColumnRefExpression>().column_names;
      if (parts.size() > limits::kSqlDepth) throw TooDeep();
      for (const std::string& part : parts) CheckPublic(part, location);
      if (std::string name = Lower(Join(parts, ".")); name.contains('.'))
        dotted_names_.insert(std::move(name));
      if (IsClockWord(parts.back())) is_repeatable_ = false;
      break;
    }
    case ExpressionClass::DEFAULT:
      throw NotAllowed("DEFAULT", location, "It can only be the whole of a new value in an edit.");
    default:
      break;
  }
  planned_ += repeats_;
  if (planned_ > kPlannedExpressions) throw TooIntricate();
  const size_t outer_repeats = std::exchange(repeats_, repeats_ * Repeats(*expression));
  WalkExpression(*expression);
  repeats_ = outer_repeats;
}

void Guard::CheckCall(duckdb::FunctionExpression& call) {
  CheckFunction(call.function_name, call.GetQueryLocation());
  if (call.export_state) throw NotAllowed("EXPORT_STATE", call.GetQueryLocation(), "Remove it.");
  // What stands before the dot in name.upper() is the first argument, and never a schema. The
  // parser itself names the default schema for syntax such as EXTRACT.
  if (!call.schema.empty() && call.schema != DEFAULT_SCHEMA) {
    auto receiver = duckdb::make_uniq<duckdb::ColumnRefExpression>(call.schema, call.catalog);
    receiver->SetQueryLocation(call.GetQueryLocation());
    call.children.insert(call.children.begin(), std::move(receiver));
    call.schema.clear();
  }
  call.catalog.clear();
  if (Varies(call.function_name, call.children.size())) is_repeatable_ = false;
}

void Guard::CheckFunction(const std::string& name, duckdb::optional_idx location) const {
  if (FindFunction(name)) return;
  throw Refusal("sql_not_allowed",
                fmt::format("The function {}{} is unknown or not allowed.", Shorten(name),
                            Where(statement_.sql, Position(location))),
                Suggestion(name, FunctionNames()) +
                    "DuckDB's functions work, but for those that touch files, settings or "
                    "catalogs.");
}

void Guard::CheckPublic(std::string_view name, duckdb::optional_idx location) const {
  if (IsPrivateName(name)) {
    throw NotAllowed("A control character", location, "Remove it from the name.");
  }
}

Error Guard::NotAllowed(std::string_view what, duckdb::optional_idx location,
                        std::string hint) const {
  return Refusal(
      "sql_not_allowed",
      fmt::format("{}{} is not allowed.", what, Where(statement_.sql, Position(location))),
      std::move(hint));
}

Error WrongStatement(const duckdb::SQLStatement& statement) {
  switch (statement.type) {
    case StatementType::SELECT_STATEMENT:
      return Refusal("sql_not_allowed", "A SELECT is not an edit.", "Run it with `varve query`.");
    case StatementType::INSERT_STATEMENT:
    case StatementType::UPDATE_STATEMENT:
    case StatementType::DELETE_STATEMENT:
    case StatementType::MERGE_INTO_STATEMENT:
      return Refusal("sql_not_allowed", "A query cannot change rows.", "Run it with `varve edit`.");
    default:
      return Refusal("sql_not_allowed",
                     fmt::format("{} statements are not allowed.",
                                 duckdb::StatementTypeToString(statement.type)),
                     "`varve query` takes one SELECT, and `varve edit` one INSERT, UPDATE, "
                     "DELETE or MERGE.");
  }
}

}  // namespace varve::engine
