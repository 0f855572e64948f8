// Who has which role where. A place is the id of a dataset or a collection, or "" for the
// workspace, and a user or group has one role at each.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "catalog/catalog.h"

namespace varve::access {

struct Grant {
  static constexpr std::string_view kTable = "grants";

  std::string id;
  std::string holder_id;
  std::string place_id;
  std::string role;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.holder_id, {"holder_id"});
    field(self.place_id, {"place_id"});
    field(self.role, {"role"});
  }
};

std::vector<Grant> GrantsAt(catalog::Catalog& catalog, const std::string& place_id);

// Empty if they have none of their own there.
std::string RoleAt(catalog::Catalog& catalog, const std::string& holder_id,
                   const std::string& place_id);

// Gives a role, or with none takes it away, for someone who has `held` at that place. Refuses with
// `forbidden` a role, new or old, that has more than that.
void GrantAs(catalog::Catalog& catalog, const Principal& giver, Permissions held,
             const std::string& holder_id, const std::string& place_id,
             const std::optional<std::string>& role);

// Replaces the holder's role at that place, or with no role takes it away. Checks nothing.
void SetGrant(catalog::Catalog& catalog, const std::string& holder_id, const std::string& place_id,
              const std::string& role);

// Whoever makes a dataset or a collection owns it.
void GrantToCreator(catalog::Catalog& catalog, const Principal& creator,
                    const std::string& place_id);

// Principal::granted, for a user with their groups, or for a group.
std::map<std::string, Permissions> GrantedTo(catalog::Catalog& catalog,
                                             const std::string& holder_id);

// Whether someone who can sign in owns the workspace.
bool HasOwner(catalog::Catalog& catalog);

// Runs `change` in a transaction, and undoes it with `last_owner` if it leaves no owner.
void KeepingAnOwner(catalog::Catalog& catalog, const std::function<void()>& change);

}  // namespace varve::access
