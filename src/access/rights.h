// What a principal may do. What they may not see is refused exactly as if it did not exist.
#pragma once

#include <string>
#include <vector>

#include "access/principal.h"
#include "catalog/names.h"

namespace varve::access {

// With today's grants. Refuses with `unauthenticated` a user who has been disabled.
Principal PrincipalOf(catalog::Catalog& catalog, const Identity& identity);

Error Unauthenticated(std::string message);

// On the collection with this id, or with "" on the workspace.
Permissions HeldIn(const Principal& principal, const std::string& collection_id);

// A policy leaves only `read`, and to an admin the means of lifting it.
Permissions HeldOn(const Principal& principal, const catalog::Entry& entry);

bool IsAdmin(const Principal& principal);
bool Sees(const Principal& principal, const catalog::Entry& entry);

// Whether they read every row and column.
bool ReadsWhole(const Principal& principal, const catalog::Entry& entry);

// Whether they read whole all that it is built on.
bool ReadsInputsWhole(catalog::Catalog& catalog, const Principal& principal,
                      const catalog::Entry& entry);

// Those that they hold the permission on, by name.
std::vector<catalog::Entry> EntriesFor(catalog::Catalog& catalog, const Principal& principal,
                                       catalog::State state, Permission permission);

// A live or trashed thing that they see. Else refuses with `not_found`, and suggests another.
catalog::Entry RequireSeen(catalog::Catalog& catalog, const Principal& principal,
                           std::string_view name);

// The same for a live one, on which they must hold the permission.
catalog::Entry RequireLive(catalog::Catalog& catalog, const Principal& principal,
                           std::string_view name, Permission permission);

// Each refuses with `forbidden` or `under_policy`. `place` names the collection.
void Require(const Principal& principal, const catalog::Entry& entry, Permission permission);
void RequireWhole(const Principal& principal, const catalog::Entry& entry, std::string_view task);
void RequireIn(const Principal& principal, const std::string& collection_id, std::string_view place,
               Permission permission);

// On anything at all.
void RequireSomewhere(const Principal& principal, Permission permission);

// Nobody gives, takes or acts for more than they hold. `task` follows "You may not".
void RequireCovering(Permissions held, Permissions wanted, std::string_view task);
void RequireRankOver(catalog::Catalog& catalog, const Principal& principal,
                     const std::string& holder_id);

}  // namespace varve::access
