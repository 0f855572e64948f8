#include "query/resolvers.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/error.h"
#include "base/text.h"

namespace varve::query {
namespace {

constexpr std::string_view kStandIn = "dataset";

std::map<std::string, std::optional<std::string>> VersionsWanted(
    std::span<const std::string> tables, const Scope& scope) {
  std::map<std::string, std::optional<std::string>> wanted;
  std::vector<std::string> names;
  for (const std::string& table : tables) wanted[names.emplace_back(RealName(table, scope))];
  for (const auto& [table, version] : scope.at) {
    const auto found = wanted.find(RealName(table, scope));
    if (found == wanted.end()) {
      throw Refusal("unused_version",
                    fmt::format("--at names {}, which the query does not read.", Shorten(table)),
                    Suggestion(table, names) + "Correct the name, or leave that flag out.");
    }
    found->second = version;
  }
  return wanted;
}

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

BoundNames Resolvers::Bind(const access::Principal& asker, std::span<const std::string> tables,
                           const Scope& scope) const {
  if (scope.dataset)
    access::RequireLive(catalog_, asker, Lower(*scope.dataset), access::Permission::kRead);
  BoundNames bound;
  for (const auto& [name, at] : VersionsWanted(tables, scope)) {
    const catalog::Entry entry = Find(asker, name, access::Permission::kRead);
    const Resolved resolved = resolvers_.at(entry.kind)(asker, entry, at);
    bound.readings[name] = resolved.reading;
    bound.state_key += resolved.state_key;
    for (const std::string& table : tables) {
      if (RealName(table, scope) == name) bound.bindings[table] = resolved.binding;
    }
  }
  return bound;
}

std::string RealName(std::string_view table, const Scope& scope) {
  return Lower(EqualIgnoringCase(table, kStandIn) && scope.dataset ? *scope.dataset : table);
}

}  // namespace varve::query
