#include "access/roles.h"

#include <fmt/format.h>

#include "access/users.h"
#include "base/label.h"
#include "base/text.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

using enum Permission;

const std::vector<Role>& BuiltInRoles() {
  static const std::vector<Role> roles = {
      {kOwnerRole, "Does everything, and makes other owners.", Permissions::All().List()},
      {"admin", "Does everything but make or change the workspace's owners.",
       (Permissions::All() - Permissions{kOwn}).List()},
      {"editor",
       "Loads and edits data, creates datasets and proposes structures.",
       {kRead, kWrite, kCreate, kPropose, kDescribe}},
      {"viewer", "Reads and exports.", {kRead}},
  };
  return roles;
}

void RefuseBuiltIn(const std::string& name) {
  if (!IsBuiltInRole(name)) return;
  throw Refusal("built_in_role", fmt::format("{} is built in, and never changes.", name),
                "Make a role of your own with `varve roles set`.");
}

}  // namespace

bool IsBuiltInRole(std::string_view name) {
  return std::ranges::contains(BuiltInRoles(), name, &Role::name);
}

std::vector<Role> ListRoles(Catalog& catalog) {
  std::vector<Role> roles = BuiltInRoles();
  std::ranges::move(catalog::Select<Role>(catalog, "ORDER BY name"), std::back_inserter(roles));
  return roles;
}

std::optional<Role> FindRole(Catalog& catalog, std::string_view name) {
  const std::string lower = Lower(name);
  const auto built_in = std::ranges::find(BuiltInRoles(), lower, &Role::name);
  if (built_in != BuiltInRoles().end()) return *built_in;
  return catalog::SelectOne<Role>(catalog, "WHERE name = $1", {lower});
}

Role RequireRole(Catalog& catalog, std::string_view name) {
  if (std::optional<Role> role = FindRole(catalog, name)) return std::move(*role);
  std::vector<std::string> names;
  for (const Role& role : ListRoles(catalog)) names.push_back(role.name);
  throw Refusal("not_found", fmt::format("There is no role called {}.", Shorten(name)),
                fmt::format("{}The roles are {}.", Suggestion(name, names), ListSome(names)));
}

Role SetRole(Catalog& catalog, Role role) {
  role.name = AccountName(role.name);
  RefuseBuiltIn(role.name);
  CheckDescription("A description", role.description);
  role.permissions.push_back(kRead);
  if (std::ranges::contains(role.permissions, kApprove)) role.permissions.push_back(kPropose);
  if (std::ranges::contains(role.permissions, kCreate)) role.permissions.push_back(kWrite);
  role.permissions = Permissions(role.permissions).List();
  catalog.Transact([&] {
    if (FindRole(catalog, role.name)) return catalog::Update(catalog, role);
    catalog::Insert(catalog, role);
  });
  return role;
}

void RemoveRole(Catalog& catalog, const Role& role) {
  RefuseBuiltIn(role.name);
  catalog.Transact([&] {
    if (!catalog.Run("SELECT 1 FROM grants WHERE role = $1 LIMIT 1", {role.name}).empty()) {
      throw Refusal("in_use", fmt::format("{} is still granted.", role.name),
                    "Revoke those grants first, or grant another role in their place.");
    }
    catalog.Run("DELETE FROM roles WHERE name = $1", {role.name});
  });
}

}  // namespace varve::access
