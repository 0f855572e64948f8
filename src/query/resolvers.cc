#include "query/resolvers.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/error.h"
#include "base/text.h"
#include "query/binder.h"

namespace varve::query {
namespace {

constexpr std::string_view kStandIn = "dataset";

}  // namespace

engine::Parameters Statement::Parameters() const {
  engine::Parameters values;
  const std::string lower_sql = Lower(sql);
  const bool takes_positions = sql.contains('?') || sql.contains("$1");
  int position = 0;
  for (const std::string& parameter : parameters) {
    const size_t equals = parameter.find('=');
    std::string name = parameter.substr(0, equals);
    if (name.starts_with('$')) name.erase(0, 1);
    // A value may hold an = of its own, so the statement decides whether a name was meant.
    if (equals != std::string::npos && !name.empty() &&
        (!takes_positions || lower_sql.contains("$" + Lower(name)))) {
      values[name] = parameter.substr(equals + 1);
    } else {
      values[std::to_string(++position)] = parameter;
    }
  }
  return values;
}

void Resolvers::Register(catalog::Kind kind, Resolver resolver) {
  resolvers_[kind] = std::move(resolver);
}

catalog::Entry Resolvers::Find(const access::Principal& asker, const std::string& name,
                               access::Permission permission) const {
  if (name == kStandIn) {
    const std::optional<catalog::Entry> entry = catalog::FindByName(catalog_, name);
    if (!entry || !access::Sees(asker, *entry)) {
      throw Refusal("not_found", "The statement names `dataset`, and nothing says which one.",
                    "Add --dataset NAME, or use the dataset's own name.");
    }
  }
  return access::RequireLive(catalog_, asker, name, permission);
}

BoundNames Resolvers::Bind(const Asking& asking, const engine::Select& select,
                           const Scope& scope) const {
  return Binder(*this, asking, scope).Run(select.tables(), select.dotted_names());
}

BoundNames Resolvers::Bind(const Asking& asking, std::span<const std::string> tables,
                           const Scope& scope) const {
  return Binder(*this, asking, scope).Run(tables, {});
}

std::map<std::string, Reading> BoundNames::Readings() const {
  std::map<std::string, Reading> readings;
  for (const auto& [name, read] : reads) readings[name] = read.reading;
  return readings;
}

std::string RealName(std::string_view table, const Scope& scope) {
  return Lower(EqualIgnoringCase(table, kStandIn) && scope.dataset ? *scope.dataset : table);
}

}  // namespace varve::query
