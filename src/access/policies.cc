#include "access/policies.h"

#include <fmt/format.h>

#include "access/secrets.h"
#include "access/users.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

// For what stays in place, all that might: lake/lens.h chooses among them.
std::vector<Policy> Applying(const Principal& principal, const catalog::Entry& entry) {
  std::vector<Policy> policies;
  if (!principal.under_policy.contains(entry.id)) return policies;
  std::ranges::copy_if(
      *principal.policies, std::back_inserter(policies),
      [&](const Policy& policy) { return policy.dataset_id == entry.id || entry.StaysInPlace(); });
  return policies;
}

engine::Parameters ParametersOf(const Principal& principal) {
  engine::Parameters parameters(principal.attributes.begin(), principal.attributes.end());
  parameters["user"] = principal.user_name;
  parameters["groups"] = ToJson(principal.groups);
  return parameters;
}

std::optional<Policy> FindPolicy(Catalog& catalog, const std::string& dataset_id,
                                 const std::string& holder_id) {
  return catalog::SelectOne<Policy>(catalog, "WHERE dataset_id = $1 AND holder_id = $2",
                                    {dataset_id, holder_id});
}

}  // namespace

Rules Checked(const Rules& rules, const Columns& columns, engine::Runner& runner) {
  const auto exact = [&](std::string_view label, std::string_view flag) {
    return columns[RequireColumn(columns, label, flag)].name;
  };
  Rules checked{.filter = std::string(Trim(rules.filter))};
  for (const std::string& label : rules.hide) {
    std::string name = exact(label, "--hide");
    if (!std::ranges::contains(checked.hide, name)) checked.hide.push_back(std::move(name));
  }
  for (const auto& [label, mask] : rules.mask) checked.mask[exact(label, "--mask")] = mask;
  if (!checked.filter.empty()) engine::CheckFilter(checked.filter, columns, runner);
  if (!checked.Any()) {
    throw UsageError("That policy withholds nothing.", "Give --hide, --mask or --filter.");
  }
  if (checked.hide.size() == columns.size()) {
    throw Refusal("bad_policy", "That policy hides every column.", "Revoke their grant instead.");
  }
  return checked;
}

std::vector<std::string> Policy::Hidden(std::span<const Column> columns) const {
  if (!rules.LimitsColumns()) return {};
  if (tagged_path) {
    if (!std::ranges::contains(columns, kExtraColumn, &Column::name)) return {};
    return {std::string(kExtraColumn)};
  }
  std::set<std::string_view> shown(known_columns.begin(), known_columns.end());
  for (const std::string& name : rules.hide) shown.erase(name);
  std::vector<std::string> hidden = NamesOf(columns);
  std::erase_if(hidden, [&](const std::string& name) { return shown.contains(name); });
  return hidden;
}

std::vector<Policy> PoliciesOn(Catalog& catalog, const std::string& dataset_id) {
  return catalog::Select<Policy>(catalog, "WHERE dataset_id = $1", {dataset_id});
}

void EstablishHashKey(Catalog& catalog) {
  if (!FindFact(catalog, catalog::Fact::kHashKey))
    SetFact(catalog, catalog::Fact::kHashKey, NewSecret());
}

Policy SetPolicy(Catalog& catalog, const std::string& dataset_id, const std::string& holder_id,
                 const Rules& rules, const Columns& columns) {
  Policy policy{holder_id + "." + dataset_id, dataset_id, holder_id, rules, NamesOf(columns)};
  catalog.Transact([&] {
    EstablishHashKey(catalog);
    const std::optional<Policy> earlier = FindPolicy(catalog, dataset_id, holder_id);
    if (!earlier) return catalog::Insert(catalog, policy);
    if (earlier->rules.LimitsColumns()) {
      std::erase_if(policy.known_columns, [&](const std::string& name) {
        return !std::ranges::contains(earlier->known_columns, name) &&
               !std::ranges::contains(policy.rules.hide, name) && !policy.rules.mask.contains(name);
      });
    }
    catalog::Update(catalog, policy);
  });
  return policy;
}

std::optional<Policy> RevealColumns(Catalog& catalog, const std::string& dataset_id,
                                    const std::string& holder_id,
                                    std::span<const std::string> columns) {
  std::optional<Policy> policy;
  catalog.Transact([&] {
    policy = FindPolicy(catalog, dataset_id, holder_id);
    if (!policy) return;
    for (const std::string& name : columns) {
      if (!std::ranges::contains(policy->known_columns, name))
        policy->known_columns.push_back(name);
    }
    catalog::Update(catalog, *policy);
  });
  return policy;
}

bool RemovePolicy(Catalog& catalog, const std::string& dataset_id, const std::string& holder_id) {
  return !catalog
              .Run("DELETE FROM policies WHERE dataset_id = $1 AND holder_id = $2 RETURNING id",
                   {dataset_id, holder_id})
              .empty();
}

void CheckFiltersFit(Catalog& catalog, const catalog::Entry& entry, const Columns& columns,
                     engine::Runner& runner) {
  for (const Policy& policy : PoliciesOn(catalog, entry.id)) {
    try {
      if (!policy.rules.filter.empty()) engine::CheckFilter(policy.rules.filter, columns, runner);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine || error.code == "overloaded") throw;
      throw Refusal("change_refused",
                    fmt::format("{} cannot change in that way: a data policy's filter would no "
                                "longer fit its columns.",
                                entry.name),
                    fmt::format("First change that policy; `varve policies list {}` shows them.",
                                entry.name));
    }
  }
}

void NarrowPolicies(Catalog& catalog, const catalog::Entry& entry, const Columns& remaining) {
  const auto is_gone = [&](const std::string& name) {
    return !std::ranges::contains(remaining, name, &Column::name);
  };
  catalog.Transact([&] {
    for (Policy& policy : PoliciesOn(catalog, entry.id)) {
      if (std::erase_if(policy.known_columns, is_gone) > 0) catalog::Update(catalog, policy);
    }
  });
}

std::optional<engine::Restriction> RestrictionFrom(Catalog& catalog, const Principal& principal,
                                                   std::span<const Policy> policies,
                                                   const std::string& hash_scope,
                                                   std::span<const Column> columns) {
  if (policies.empty()) return std::nullopt;
  // With one key for all, anyone could hash their guesses in a dataset of their own.
  engine::Restriction restriction{
      .hash_key = HashSecret(FindFact(catalog, catalog::Fact::kHashKey).value() + hash_scope),
      .asker = ParametersOf(principal)};
  std::set<std::string> hidden;
  for (const Policy& policy : policies) {
    for (std::string& name : policy.Hidden(columns)) hidden.insert(std::move(name));
    for (const auto& [name, mask] : policy.rules.mask) {
      engine::Mask& agreed = restriction.masks.try_emplace(name, mask).first->second;
      if (agreed != mask) agreed = engine::Mask::kNull;
    }
    if (!policy.rules.filter.empty()) restriction.filters.push_back(policy.rules.filter);
  }
  std::erase_if(restriction.masks, [&](const auto& mask) {
    return hidden.contains(mask.first) ||
           !std::ranges::contains(columns, mask.first, &Column::name);
  });
  restriction.hidden.assign(hidden.begin(), hidden.end());
  return restriction;
}

std::optional<engine::Restriction> RestrictionOn(Catalog& catalog, const Principal& principal,
                                                 const catalog::Entry& entry,
                                                 std::span<const Column> columns) {
  std::optional<engine::Restriction> restriction =
      RestrictionFrom(catalog, principal, Applying(principal, entry), entry.id, columns);
  const auto is_withheld = [&](const Column& column) {
    return column.name == kExtraColumn || std::ranges::contains(restriction->hidden, column.name);
  };
  if (restriction && !entry.StaysInPlace() && !restriction->hidden.empty() &&
      std::ranges::all_of(columns, is_withheld)) {
    throw Refusal(
        "policy_unusable",
        fmt::format("The data policies that apply to you leave no column of this version of {}.",
                    entry.name),
        "Ask its owner or an admin.");
  }
  return restriction;
}

std::string PolicyFingerprint(const Principal& principal, const catalog::Entry& entry) {
  const std::vector<Policy> policies = Applying(principal, entry);
  if (policies.empty()) return "";
  const bool personal = std::ranges::any_of(
      policies, [](const Policy& policy) { return policy.rules.filter.contains('$'); });
  return HashSecret(ToJson(policies).Dump() +
                    (personal ? ToJson(ParametersOf(principal)).Dump() : ""));
}

}  // namespace varve::access
