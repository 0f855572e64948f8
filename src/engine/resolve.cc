#include "engine/resolve.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <duckdb/parser/expression/cast_expression.hpp>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/constant_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>
#include <duckdb/parser/expression/lambda_expression.hpp>
#include <duckdb/parser/expression/parameter_expression.hpp>
#include <duckdb/parser/expression/star_expression.hpp>
#include <duckdb/parser/query_node/cte_node.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>
#include <duckdb/parser/tableref/pivotref.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>
#include <ranges>

#include "base/names.h"
#include "base/text.h"
#include "engine/column_names.h"
#include "engine/parameters.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::make_uniq;
using duckdb::QualifiedColumnName;
using duckdb::TableReferenceType;

// Where no column has such a name, DuckDB would answer with a fact about itself.
constexpr auto kSessionWords = Spelled("user", "current_user", "session_user", "current_role",
                                       "current_schema", "current_catalog");

Expression Constant(const Json& value) {
  if (value.kind() == Json::Kind::kString) {
    return make_uniq<duckdb::ConstantExpression>(duckdb::Value(value.text()));
  }
  if (value.kind() == Json::Kind::kObject) {
    return make_uniq<duckdb::CastExpression>(duckdb::LogicalType::JSON(), Constant(value.Dump()));
  }
  if (value.kind() != Json::Kind::kArray) return OwnExpression(value.Dump());
  duckdb::vector<Expression> items;
  for (const Json& item : value.items()) items.push_back(Constant(item));
  return make_uniq<duckdb::FunctionExpression>("list_value", std::move(items));
}

// DuckDB binds a CTE only from a node of its own, around the query that has it.
void WrapInCtes(Query& query) {
  auto ctes = std::exchange(query->cte_map.map, {});
  for (auto& [name, cte] : std::ranges::subrange(ctes.rbegin(), ctes.rend())) {
    auto node = make_uniq<duckdb::CTENode>();
    node->ctename = name;
    node->query = cte->query->node->Copy();
    node->aliases = cte->aliases;
    node->materialized = cte->materialized;
    node->cte_map.map[name] = std::move(cte);
    node->child = std::move(query);
    query = std::move(node);
  }
}

// Finds the column names that a query reads from relations or declares itself.
class NameCollector : public TreeVisitor {
 public:
  explicit NameCollector(const Relations& relations) : relations_(relations) {}

  ColumnNames Collect(Query& query) {
    VisitQuery(query);
    for (const std::string& name : declared_) names_.Add(name);
    return std::move(names_);
  }

 private:
  void VisitQuery(Query& query) override {
    for (const auto& [name, cte] : query->cte_map.map) Declare(cte->aliases);
    TreeVisitor::VisitQuery(query);
  }

  void VisitTable(Table& table) override {
    Declare(table->column_name_alias);
    if (table->type == TableReferenceType::PIVOT) {
      Declare(table->Cast<duckdb::PivotRef>().unpivot_names);
      for (auto& column : table->Cast<duckdb::PivotRef>().pivots) Declare(column.unpivot_names);
    } else if (table->type == TableReferenceType::BASE_TABLE) {
      const auto found = relations_.find(table->Cast<duckdb::BaseTableRef>().table_name);
      if (found == relations_.end()) return;
      for (const Relation::Field& field : found->second.shown) names_.Add(field.name);
      for (const Relation::Field& field : found->second.hidden) {
        if (field.name != kExtraColumn) names_.Add(field.name);
      }
    }
    WalkTable(*table);
  }

  void VisitExpression(Expression& expression) override {
    // The guard's aliases, such as sum(a), are no names to suggest.
    if (IsColumnName(expression->GetAlias()) ||
        std::ranges::contains(kSessionWords, Lower(expression->GetAlias()))) {
      declared_.push_back(expression->GetAlias());
    }
    if (expression->GetExpressionClass() == ExpressionClass::LAMBDA) {
      std::string unused;
      for (const auto& parameter :
           expression->Cast<duckdb::LambdaExpression>().ExtractColumnRefExpressions(unused)) {
        declared_.push_back(parameter.get().ToString());
      }
    }
    WalkExpression(*expression);
  }

  void Declare(const std::vector<std::string>& names) {
    declared_.insert(declared_.end(), names.begin(), names.end());
  }

  const Relations& relations_;
  ColumnNames names_;
  std::vector<std::string> declared_;
};

// One table of a FROM clause.
struct Source {
  Table* table = nullptr;
  const Relation* relation = nullptr;  // Null for a subquery, CTE or function.
  bool in_star = true;
  bool extra_named = false;
  bool whole_row_named = false;

  const std::string& alias() const { return (*table)->alias; }

  bool Shows(std::string_view name) const {
    return std::ranges::any_of(relation->shown,
                               [&](auto& field) { return EqualIgnoringCase(field.name, name); });
  }

  // The hidden columns that its subquery must give.
  std::vector<Relation::Field> Hidden() const {
    if (relation == nullptr) return {};
    std::vector<Relation::Field> fields = relation->hidden;
    if (!extra_named) std::erase_if(fields, [](auto& f) { return f.name == kExtraColumn; });
    // A table's bare name means its whole row, hidden columns too, unless a column has that name.
    if (!fields.empty() && whole_row_named && !Shows(alias())) {
      std::vector<std::string> members;
      members.reserve(relation->shown.size());
      for (const auto& [name, sql] : relation->shown)
        members.push_back(QuoteText(name) + ":" + sql);
      fields.push_back({alias(), "{" + Join(members) + "}"});
    }
    return fields;
  }
};

// What one SELECT can see. Its tables are replaced last, once all that names them is known.
struct Scope {
  std::vector<Source> sources;
  std::vector<duckdb::StarExpression*> stars;
  bool joins_naturally = false;
};

QualifiedColumnName Qualified(std::string table, std::string column) {
  QualifiedColumnName name(std::move(column));
  name.table = std::move(table);
  return name;
}

void LeaveOutHidden(const Source& source, duckdb::StarExpression& star) {
  if (!source.in_star) return;
  if (!star.relation_name.empty() && !EqualIgnoringCase(star.relation_name, source.alias())) return;
  for (const Relation::Field& field : source.Hidden()) {
    star.exclude_list.insert(Qualified(source.alias(), field.name));
  }
}

// DuckDB prints parts of a query in column names and errors. This prints as the table that it
// stands for, and so shows no path.
class StandIn : public duckdb::SubqueryRef {
 public:
  explicit StandIn(Query query) : SubqueryRef(AsStatement(std::move(query))) {}

  std::string ToString() const override { return alias; }

  Table Copy() override {
    auto copy = make_uniq<StandIn>(subquery->node->Copy());
    copy->column_name_alias = column_name_alias;
    CopyProperties(*copy);
    return copy;
  }
};

void Substitute(const Source& source) {
  std::vector<std::string> columns;
  for (const auto& fields : {source.relation->shown, source.Hidden()}) {
    for (const auto& [name, sql] : fields) columns.push_back(sql + " AS " + QuoteName(name));
  }
  Table& table = *source.table;
  Query query = OwnQuery(fmt::format("SELECT {} FROM {}", Join(columns), source.relation->from));
  if (source.relation->query) {
    Table& named = query->Cast<duckdb::SelectNode>().from_table;
    Table rows = make_uniq<StandIn>(source.relation->query->Copy());
    rows->alias = named->alias;
    rows->column_name_alias = std::move(named->column_name_alias);
    named = std::move(rows);
  }
  Table subquery = make_uniq<StandIn>(std::move(query));
  subquery->alias = table->alias;
  subquery->column_name_alias = std::move(table->column_name_alias);
  subquery->sample = std::move(table->sample);
  table = std::move(subquery);
}

// ORDER BY ALL is parsed as a star, but means the selected columns.
const duckdb::ParsedExpression* OrderByAll(duckdb::QueryNode& query) {
  for (const auto& modifier : query.modifiers) {
    if (modifier->type != duckdb::ResultModifierType::ORDER_MODIFIER) continue;
    const auto& orders = modifier->Cast<duckdb::OrderModifier>().orders;
    if (orders.size() == 1 && orders[0].expression->ToString() == "COLUMNS(*)") {
      return orders[0].expression.get();
    }
  }
  return nullptr;
}

class Resolver : public TreeVisitor {
 public:
  Resolver(const Relations& relations, const Parameters& parameters, const ColumnNames& names,
           const FaultContext& context)
      : relations_(relations), parameters_(parameters), names_(names), context_(context) {}

  void VisitQuery(Query& query) override {
    WalkCtes(*query);
    Scope& scope = scopes_.emplace_back();
    if (query->type == duckdb::QueryNodeType::SELECT_NODE) {
      AddSources(query->Cast<duckdb::SelectNode>().from_table, scope);
    }
    WalkBody(*query);
    std::erase(scope.stars, OrderByAll(*query));
    CloseScope();
    WrapInCtes(query);
  }

 private:
  void VisitTable(Table& table) override {
    if (table->type != TableReferenceType::PIVOT) {
      WalkTable(*table);
      return;
    }
    AddSources(table->Cast<duckdb::PivotRef>().source, scopes_.emplace_back());
    WalkTable(*table);
    CloseScope();
  }

  void VisitExpression(Expression& expression) override {
    switch (expression->GetExpressionClass()) {
      case ExpressionClass::PARAMETER: {
        Expression constant = Constant(ParameterValue(
            parameters_, expression->Cast<duckdb::ParameterExpression>().identifier));
        constant->SetAlias(expression->GetAlias());
        constant->SetQueryLocation(expression->GetQueryLocation());
        expression = std::move(constant);
        return;
      }
      case ExpressionClass::COLUMN_REF:
        ResolveColumn(expression->Cast<duckdb::ColumnRefExpression>());
        return;
      case ExpressionClass::STAR:
        ResolveStar(expression->Cast<duckdb::StarExpression>());
        break;
      default:
        break;
    }
    WalkExpression(*expression);
  }

  void AddSources(Table& table, Scope& scope) const {
    if (table->type == TableReferenceType::JOIN) {
      auto& join = table->Cast<duckdb::JoinRef>();
      scope.joins_naturally |= join.ref_type == duckdb::JoinRefType::NATURAL;
      AddSources(join.left, scope);
      const size_t left_sources = scope.sources.size();
      AddSources(join.right, scope);
      if (join.type == duckdb::JoinType::SEMI || join.type == duckdb::JoinType::ANTI) {
        for (Source& right : std::span(scope.sources).subspan(left_sources)) right.in_star = false;
      }
      return;
    }
    Source& source = scope.sources.emplace_back(&table);
    if (table->type != TableReferenceType::BASE_TABLE) return;
    const auto found = relations_.find(table->Cast<duckdb::BaseTableRef>().table_name);
    if (found != relations_.end()) source.relation = &found->second;
  }

  void CloseScope() {
    const Scope& scope = scopes_.back();
    if (scope.joins_naturally && std::ranges::count_if(scope.sources, &Source::extra_named) > 1) {
      throw Refusal("bad_sql", "A NATURAL JOIN would match rows by _extra too.",
                    "Name the columns to match with USING.");
    }
    for (const Source& source : scope.sources) {
      if (source.relation == nullptr) continue;
      for (duckdb::StarExpression* star : scope.stars) LeaveOutHidden(source, *star);
      Substitute(source);
    }
    scopes_.pop_back();
  }

  Source* FindSource(std::string_view alias) {
    for (auto& scope : std::views::reverse(scopes_)) {
      for (Source& source : scope.sources) {
        if (EqualIgnoringCase(source.alias(), alias)) return &source;
      }
    }
    return nullptr;
  }

  void ResolveColumn(duckdb::ColumnRefExpression& column) {
    std::vector<std::string>& parts = column.column_names;
    if (parts.size() == 1 && std::ranges::contains(kSessionWords, Lower(parts[0])) &&
        !names_.Has(parts[0])) {
      throw UnknownColumn(parts[0], Position(column.GetQueryLocation()), context_);
    }
    ResolveParts(parts);
  }

  // Joins a dotted name, and notes what hidden thing it names.
  void ResolveParts(std::vector<std::string>& parts) {
    Source* source = FindSource(parts[0]);
    if (source != nullptr && parts.size() == 1) source->whole_row_named = true;
    if (source != nullptr && parts.size() > 1) {
      if (EqualIgnoringCase(parts[1], kExtraColumn)) source->extra_named = true;
      std::vector<std::string> whole = parts;
      names_.JoinDotted(parts, 1);
      // In a dataset called geometry, geometry.type may be the whole of a column's name.
      if (source->relation != nullptr && !source->Shows(parts[1]) && names_.JoinDotted(whole, 0) &&
          whole[0].contains('.')) {
        parts = std::move(whole);
      }
      return;
    }
    names_.JoinDotted(parts, 0);
    if (!EqualIgnoringCase(parts[0], kExtraColumn)) return;
    for (auto& scope : std::views::reverse(scopes_)) {
      bool found = false;
      for (Source& each : scope.sources) found |= each.extra_named = each.relation != nullptr;
      if (found) return;
    }
  }

  QualifiedColumnName Resolved(const QualifiedColumnName& name) {
    std::vector<std::string> parts = {name.catalog, name.schema, name.table, name.column};
    std::erase(parts, "");
    ResolveParts(parts);
    if (parts.size() > 2) return name;
    return Qualified(parts.size() == 2 ? parts[0] : "", parts.back());
  }

  void ResolveStar(duckdb::StarExpression& star) {
    for (const auto& name : std::exchange(star.exclude_list, {})) {
      star.exclude_list.insert(Resolved(name));
    }
    for (const auto& [name, alias] : std::exchange(star.rename_list, {})) {
      star.rename_list[Resolved(name)] = alias;
    }
    // properties.* is every column under that prefix.
    if (FindSource(star.relation_name) == nullptr && names_.HasFieldsUnder(star.relation_name)) {
      star.expr = Constant("(?i)^\\Q" + std::exchange(star.relation_name, "") + ".");
      star.columns = true;
    }
    scopes_.back().stars.push_back(&star);
  }

  const Relations& relations_;
  const Parameters& parameters_;
  const ColumnNames& names_;
  const FaultContext& context_;
  std::deque<Scope> scopes_;
};

}  // namespace

void Resolve(Query& query, const Relations& relations, const Parameters& parameters,
             FaultContext& context) {
  const ColumnNames names = NameCollector(relations).Collect(query);
  context.columns = names.list();
  Resolver(relations, parameters, names, context).VisitQuery(query);
}

}  // namespace varve::engine
