// Data policies: what a user or group is kept from in one dataset. All that apply, apply.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "catalog/names.h"
#include "engine/runner.h"

namespace varve::access {

// A policy as people state it.
struct Rules {
  std::vector<std::string> hide;
  std::map<std::string, engine::Mask> mask;
  std::string filter;

  bool LimitsColumns() const { return !hide.empty() || !mask.empty(); }
  bool Any() const { return LimitsColumns() || !filter.empty(); }

  void Fields(this auto& self, auto&& field) {
    field(self.hide, {"hide", "Columns that do not exist for them.", kCommas, "A,B"});
    field(self.mask, {"mask", "Columns that they see masked.", 0, "COLUMN=null|partial|hash"});
    field(self.filter, {"filter",
                        "An SQL condition on the rows that they see. It may use $user, $groups "
                        "and their attributes, such as $region.",
                        0, "CONDITION"});
  }
};

struct Policy {
  static constexpr std::string_view kTable = "policies";

  std::string id;
  std::string dataset_id;
  std::string holder_id;
  Rules rules;
  std::vector<std::string> known_columns;  // If it limits columns, it hides all but these.

  // Set if it follows from a tag, and is not stored: the resource's path, or empty. It then hides
  // only `_extra`, which may hold the tagged field too.
  std::optional<std::string> tagged_path;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.dataset_id, {"dataset_id"});
    field(self.holder_id, {"holder_id"});
    field(self.rules.hide, {"hidden"});
    field(self.rules.mask, {"masks"});
    field(self.rules.filter, {"row_filter"});
    field(self.known_columns, {"known_columns"});
  }

  // Those of `columns` that it hides, by name or because they came later.
  std::vector<std::string> Hidden(std::span<const Column> columns) const;
};

std::vector<Policy> PoliciesOn(catalog::Catalog& catalog, const std::string& dataset_id);

// With each column's exact name. Refuses rules that name no column of `columns`, a filter that is
// no condition on them, and rules that would leave no column.
Rules Checked(const Rules& rules, const Columns& columns, engine::Runner& runner);

// Replaces the holder's rules; columns that were hidden for having come later stay so, unless the
// rules name them. `rules` are as Checked gives them.
Policy SetPolicy(catalog::Catalog& catalog, const std::string& dataset_id,
                 const std::string& holder_id, const Rules& rules, const Columns& columns);

// Shows columns that were hidden for having come later. Nothing if the holder has no policy.
std::optional<Policy> RevealColumns(catalog::Catalog& catalog, const std::string& dataset_id,
                                    const std::string& holder_id,
                                    std::span<const std::string> columns);

// False if there was none.
bool RemovePolicy(catalog::Catalog& catalog, const std::string& dataset_id,
                  const std::string& holder_id);

// Refuses with `change_refused` columns on which a policy's filter would not bind.
void CheckFiltersFit(catalog::Catalog& catalog, const catalog::Entry& entry, const Columns& columns,
                     engine::Runner& runner);

// Called before columns are dropped, so that a later one of the same name counts as later.
void NarrowPolicies(catalog::Catalog& catalog, const catalog::Entry& entry,
                    const Columns& remaining);

// What the principal is kept from, of a version that has these columns. Nothing if no policy
// applies. Where masks differ, the column is null. Refuses with `policy_unusable` if no column is
// left.
std::optional<engine::Restriction> RestrictionOn(catalog::Catalog& catalog,
                                                 const Principal& principal,
                                                 const catalog::Entry& entry,
                                                 std::span<const Column> columns);

// The same from any policies, though it may leave no column. Hashes agree within one `hash_scope`.
std::optional<engine::Restriction> RestrictionFrom(catalog::Catalog& catalog,
                                                   const Principal& principal,
                                                   std::span<const Policy> policies,
                                                   const std::string& hash_scope,
                                                   std::span<const Column> columns);

// Called when a policy is stored.
void EstablishHashKey(catalog::Catalog& catalog);

// Equal for those who are kept from the same things, and empty if no policy applies.
std::string PolicyFingerprint(const Principal& principal, const catalog::Entry& entry);

}  // namespace varve::access
