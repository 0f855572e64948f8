// Roles: the four that every workspace has, and those that admins make.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/permissions.h"
#include "catalog/catalog.h"

namespace varve::access {

constexpr const char* kOwnerRole = "owner";

struct Role {
  static constexpr std::string_view kTable = "roles";

  std::string name;
  std::string description;
  std::vector<Permission> permissions;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The role.", kPositional | kNeeded});
    field(self.description, {"description", "What it is for.", 0, "TEXT"});
    field(self.permissions, {"permissions", "What it allows.", kNeeded | kCommas, "A,B"});
  }
};

bool IsBuiltInRole(std::string_view name);

// The built-in ones first.
std::vector<Role> ListRoles(catalog::Catalog& catalog);

std::optional<Role> FindRole(catalog::Catalog& catalog, std::string_view name);
Role RequireRole(catalog::Catalog& catalog, std::string_view name);

// Makes or replaces a custom role. It always gets `read`, `propose` with `approve`, and `write`
// with `create`, since the one cannot be used without the other.
Role SetRole(catalog::Catalog& catalog, Role role);

// Refuses with `in_use` one that is granted.
void RemoveRole(catalog::Catalog& catalog, const Role& role);

}  // namespace varve::access
