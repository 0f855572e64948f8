#include "models/statements.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/select.h"
#include "engine/sql_text.h"

namespace varve::models {
namespace {

using engine::QuoteName;

// It must parse by itself, so that its brackets cannot reach into the SQL around it.
std::string Bracketed(const std::string& expression) {
  const engine::Select alone("SELECT " + expression);
  return fmt::format("({}\n)", expression);
}

std::string Equalities(std::string_view left, const std::vector<std::string>& left_columns,
                       std::string_view right, const std::vector<std::string>& right_columns) {
  std::vector<std::string> equalities;
  equalities.reserve(left_columns.size());
  for (size_t i = 0; i < left_columns.size(); ++i) {
    equalities.push_back(fmt::format("{}.{} = {}.{}", left, QuoteName(left_columns[i]), right,
                                     QuoteName(right_columns.at(i))));
  }
  return Join(equalities, " AND ");
}

std::string LinkSql(catalog::Catalog& catalog, const Link& link) {
  const Entity from = EntityNamed(catalog, link.from);
  const Entity to = EntityNamed(catalog, link.to);
  std::vector<std::string> keys;
  keys.reserve(from.key.size() + to.key.size());
  for (const std::string& name : from.key)
    keys.push_back(fmt::format("a.{} AS {}", QuoteName(name), QuoteName("from." + name)));
  for (const std::string& name : to.key)
    keys.push_back(fmt::format("b.{} AS {}", QuoteName(name), QuoteName("to." + name)));
  const std::string joins =
      link.through.empty()
          ? fmt::format("JOIN {} b ON {}", QuoteName(to.dataset),
                        Equalities("a", link.from_columns, "b", link.to_columns))
          : fmt::format("JOIN {} t ON {} JOIN {} b ON {}", QuoteName(link.through),
                        Equalities("t", link.from_columns, "a", from.key), QuoteName(to.dataset),
                        Equalities("t", link.to_columns, "b", to.key));
  return fmt::format("SELECT DISTINCT {} FROM {} a {}", Join(keys), QuoteName(from.dataset), joins);
}

}  // namespace

std::string SqlOf(catalog::Catalog& catalog, const std::string& name,
                  const Definition& definition) {
  if (definition.view) return definition.view->sql;
  if (definition.derivation) return definition.derivation->sql;
  if (definition.metric) return SqlOf(name, *definition.metric, {});
  if (definition.link) return LinkSql(catalog, *definition.link);
  const Entity& entity = definition.entity.value();
  return fmt::format("SELECT {} FROM {}", QuotedList(ColumnsOf(entity)), QuoteName(entity.dataset));
}

std::optional<query::Engine> EngineOf(const Definition& definition) {
  return definition.derivation ? definition.derivation->engine : std::nullopt;
}

std::string SeenSqlOf(const Entity& entity) {
  std::vector<std::string> names;
  for (const std::string& name : ColumnsOf(entity)) names.push_back(engine::QuoteText(name));
  return fmt::format("SELECT COLUMNS(c -> c IN ({})) FROM {}", Join(names),
                     QuoteName(entity.dataset));
}

std::vector<std::string> ColumnsOf(const Entity& entity) {
  std::vector<std::string> names = entity.key;
  if (!std::ranges::contains(names, entity.display)) names.push_back(entity.display);
  names.insert(names.end(), entity.properties.begin(), entity.properties.end());
  return names;
}

Entity EntityNamed(catalog::Catalog& catalog, const std::string& name) {
  const catalog::Entry entry = catalog::RequireLive(catalog, name);
  RequireKind(entry, catalog::Kind::kEntity);
  return RequireDefinition(catalog, entry).definition.entity.value();
}

std::string SqlOf(const std::string& name, const Metric& metric, const Breakdown& breakdown) {
  std::vector<std::string> selected;
  selected.reserve(breakdown.by.size() + 2);
  for (const std::string& column : breakdown.by) selected.push_back(QuoteName(column));
  if (const std::optional<Grain> grain = breakdown.grain) {
    const std::string& time = breakdown.time.empty() ? metric.time : breakdown.time;
    if (time.empty())
      throw UsageError(fmt::format("Nothing says which column dates the rows of {}.", name),
                       "Add --time COLUMN.");
    selected.push_back(fmt::format("date_trunc('{0}', {1})::{2} AS \"{0}\"", Spelling(*grain),
                                   QuoteName(time),
                                   grain == Grain::kHour ? "TIMESTAMPTZ" : "DATE"));
  }
  std::vector<std::string> positions;
  for (size_t i = 1; i <= selected.size(); ++i) positions.push_back(std::to_string(i));
  selected.push_back(fmt::format("{} AS {}", Bracketed(metric.expression), QuoteName(name)));
  std::vector<std::string> conditions;
  for (const std::string& condition : {metric.filter, breakdown.where}) {
    if (!Trim(condition).empty()) conditions.push_back(Bracketed(condition));
  }
  return fmt::format(
      "SELECT {} FROM {}{}{}", Join(selected), QuoteName(metric.dataset),
      conditions.empty() ? "" : " WHERE " + Join(conditions, " AND "),
      positions.empty() ? "" : fmt::format(" GROUP BY {0} ORDER BY {0}", Join(positions)));
}

Error WithoutPlace(Error error) {
  constexpr std::string_view kLine = " at line ";
  constexpr std::string_view kColumn = ", column ";
  std::string& text = error.message;
  const size_t start = text.find(kLine);
  const size_t column = text.find(kColumn, start);
  if (column != std::string::npos)
    text.erase(start, text.find_first_not_of("0123456789", column + kColumn.size()) - start);
  return error;
}

std::string QuotedList(const std::vector<std::string>& names, std::string_view prefix) {
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const std::string& name : names) quoted.push_back(std::string(prefix) + QuoteName(name));
  return Join(quoted);
}

}  // namespace varve::models
