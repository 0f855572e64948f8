#include "access/grants.h"

#include <fmt/format.h>

#include "access/assistants.h"
#include "access/rights.h"
#include "access/roles.h"
#include "access/users.h"
#include "catalog/records.h"

namespace varve::access {

std::vector<Grant> GrantsAt(Catalog& catalog, const std::string& place_id) {
  return catalog::Select<Grant>(catalog, "WHERE place_id = $1", {place_id});
}

std::string RoleAt(Catalog& catalog, const std::string& holder_id, const std::string& place_id) {
  return catalog::SelectOne<Grant>(catalog, "WHERE holder_id = $1 AND place_id = $2",
                                   {holder_id, place_id})
      .value_or(Grant())
      .role;
}

void GrantAs(Catalog& catalog, const Principal& giver, Permissions held,
             const std::string& holder_id, const std::string& place_id,
             const std::optional<std::string>& role) {
  if (!place_id.empty()) {
    // These two mean something only on the workspace, and an admin could lift their own policy.
    held = held | HeldIn(giver, "") | Permissions{Permission::kAdminister, Permission::kOwn};
  }
  const auto checked = [&](const std::string& name, std::string_view verb) {
    const Role found = RequireRole(catalog, name);
    RequireCovering(held, Permissions(found.permissions),
                    fmt::format("{} the role {}", verb, found.name));
    return found.name;
  };
  KeepingAnOwner(catalog, [&] {
    if (const std::string old = RoleAt(catalog, holder_id, place_id); !old.empty()) {
      checked(old, "take away");
    } else if (!role) {
      throw Refusal(
          "not_found", "They have no role of their own there.",
          "One that they inherit is revoked where it was granted; `varve grants` shows where.");
    }
    SetGrant(catalog, holder_id, place_id, role ? checked(*role, "give") : "");
  });
}

void SetGrant(Catalog& catalog, const std::string& holder_id, const std::string& place_id,
              const std::string& role) {
  const Grant grant{holder_id + "." + place_id, holder_id, place_id, role};
  catalog.Transact([&] {
    catalog.Run("DELETE FROM grants WHERE id = $1", {grant.id});
    if (!role.empty()) catalog::Insert(catalog, grant);
  });
}

void GrantToCreator(Catalog& catalog, const Principal& creator, const std::string& place_id) {
  if (!creator.Is(Means::kFolder) && !IsFoldersAssistant(creator.identity))
    SetGrant(catalog, creator.identity.user_id, place_id, kOwnerRole);
}

std::map<std::string, Permissions> GrantedTo(Catalog& catalog, const std::string& holder_id) {
  // An owner of the workspace needs no other grant, and may have very many.
  static const std::string owns =
      fmt::format("SELECT 1 FROM grants WHERE {} AND place_id = '' AND role = $2", kHeldByUser);
  if (!catalog.Run(owns, {holder_id, kOwnerRole}).empty()) return {{"", Permissions::All()}};
  static const std::string sql = fmt::format(
      "WITH RECURSIVE reach (place, role) AS (SELECT place_id, role FROM grants WHERE {} "
      "UNION SELECT id, role FROM collections JOIN reach ON parent_id = place WHERE place <> '') "
      "SELECT place, role FROM reach",
      kHeldByUser);
  std::map<std::string, Permissions> by_role;
  std::map<std::string, Permissions> granted;
  for (const catalog::Row& row : catalog.Run(sql, {holder_id})) {
    const auto [role, is_new] = by_role.try_emplace(row.Text(1));
    if (is_new)
      role->second = Permissions(FindRole(catalog, role->first).value_or(Role()).permissions);
    granted[row.Text(0)] = granted[row.Text(0)] | role->second;
  }
  return granted;
}

bool HasOwner(Catalog& catalog) {
  return !catalog
              .Run(
                  "SELECT 1 FROM grants LEFT JOIN memberships ON group_id = holder_id "
                  "JOIN users ON users.id = coalesce(user_id, holder_id) "
                  "WHERE place_id = '' AND role = $1 AND disabled = 0 LIMIT 1",
                  {kOwnerRole})
              .empty();
}

void KeepingAnOwner(Catalog& catalog, const std::function<void()>& change) {
  catalog.Transact([&] {
    const bool had_owner = HasOwner(catalog);
    change();
    if (!had_owner || HasOwner(catalog)) return;
    throw Refusal("last_owner", "That would leave the workspace with no owner.",
                  "First make someone else an owner, with `varve grant owner --user NAME`.");
  });
}

}  // namespace varve::access
