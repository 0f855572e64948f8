#include "query/resolvers.h"

#include <fmt/format.h>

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

void Resolvers::Register(catalog::Kind kind, Resolver resolver) {
  resolvers_[kind] = std::move(resolver);
}

BoundNames Resolvers::Bind(const access::Principal& asker, std::span<const std::string> tables,
                           const Scope& scope) const {
  if (scope.dataset) catalog::RequireLive(catalog_, Lower(*scope.dataset));
  BoundNames bound;
  for (const auto& [name, at] : VersionsWanted(tables, scope)) {
    if (name == kStandIn && !catalog::FindByName(catalog_, name)) {
      throw Refusal("not_found", "The statement names `dataset`, and nothing says which one.",
                    "Add --dataset NAME, or use the dataset's own name.");
    }
    const catalog::Entry entry = catalog::RequireLive(catalog_, name);
    const Resolved resolved = resolvers_.at(entry.kind)(asker, entry, at);
    bound.readings[name] = resolved.reading;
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
