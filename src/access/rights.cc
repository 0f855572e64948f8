#include "access/rights.h"

#include <fmt/format.h>

#include "access/assistants.h"
#include "access/grants.h"
#include "access/policies.h"
#include "access/tag_policies.h"
#include "access/users.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

using enum Permission;

Permissions Ceiling(const Principal& principal) {
  if (principal.OnlyPushes()) return {kWrite};
  if (!principal.Is(Means::kAssistant)) return Permissions::All();
  return Permissions::All() - Permissions{kApprove, kShare, kRestrict, kAdminister, kOwn};
}

Permissions GrantedAt(const Principal& principal, const std::string& place_id) {
  if (principal.Is(Means::kFolder)) return Permissions::All();
  const auto found = principal.granted.find(place_id);
  return found == principal.granted.end() ? Permissions() : found->second;
}

Permissions GrantedOn(const Principal& principal, const catalog::Entry& entry) {
  const Permissions own =
      GrantedAt(principal, entry.parent_id.empty() ? entry.id : entry.parent_id);
  const Permissions everywhere = GrantedAt(principal, "");
  if (entry.is_private && !everywhere.Has(kAdminister)) return own;
  return own | everywhere | GrantedAt(principal, entry.collection_id);
}

Error Forbidden(const Principal& principal, Permission permission, std::string_view place) {
  const std::string message =
      fmt::format("That needs the permission `{}` on {}.", Spelling(permission), place);
  if (Ceiling(principal).Has(permission)) {
    return Refusal("forbidden", message, "Ask its owner or an admin for a role that has it.");
  }
  return Refusal("forbidden", message, "This kind of key never has it. A person must do that.");
}

Error UnderPolicy(const catalog::Entry& entry, std::string_view task) {
  return Refusal(
      "under_policy",
      fmt::format("A data policy limits what you see of {}, so you cannot {}.", entry.name, task),
      "Ask someone who reads all of it, or ask an admin to lift the policy.");
}

// A source's files are reached by several names, so a policy on one of its folders marks them all.
void PutUnderPolicy(Catalog& catalog, const std::string& id, Principal& principal) {
  if (!principal.under_policy.insert(id).second) return;
  const auto kind_of = [&](const std::string& other) {
    return catalog::FindById(catalog, other).value_or(catalog::Entry()).kind;
  };
  const catalog::Kind kind = kind_of(id);
  if (kind == catalog::Kind::kVirtualFolder) {
    for (const catalog::Entry& source : catalog::NeedsOf(catalog, id))
      PutUnderPolicy(catalog, source.id, principal);
  }
  for (const auto& [built, is_derived] : catalog::BuiltOn(catalog, id)) {
    if (is_derived) {
      principal.barred.insert(built);
    } else if (kind == catalog::Kind::kSource && (kind_of(built) == catalog::Kind::kVirtualFolder ||
                                                  kind_of(built) == catalog::Kind::kLinked)) {
      principal.under_policy.insert(built);
    }
  }
}

Principal ReadPrincipal(Catalog& catalog, const Identity& identity) {
  std::optional<User> user = FindUserById(catalog, identity.user_id);
  if (!user || user->disabled) throw Unauthenticated("This account has been disabled.");
  Principal principal{.name = user->name,
                      .user_name = user->name,
                      .identity = identity,
                      .attributes = std::move(user->attributes),
                      .granted = GrantedTo(catalog, user->id)};
  if (principal.Is(Means::kAssistant)) principal.name += " (assistant)";
  if (principal.Is(Means::kUploadLink)) principal.name += " (upload link)";
  for (Group& group : GroupsOf(catalog, user->id))
    principal.groups.push_back(std::move(group.name));
  static const std::string held = fmt::format("WHERE {} ORDER BY id", kHeldByUser);
  std::vector<Policy> policies = catalog::Select<Policy>(catalog, held, {user->id});
  std::ranges::move(PoliciesByTag(catalog, user->id), std::back_inserter(policies));
  for (const Policy& policy : policies) PutUnderPolicy(catalog, policy.dataset_id, principal);
  principal.policies = std::make_shared<std::vector<Policy>>(std::move(policies));
  return principal;
}

}  // namespace

Principal PrincipalOf(Catalog& catalog, const Identity& identity) {
  if (identity.means == Means::kFolder) return FolderOwner();
  if (IsFoldersAssistant(identity)) return AssistantOf(FolderOwner());
  // All at one moment, or a change between two reads could leave a grant without its policy.
  Principal principal;
  catalog.ReadTogether([&] { principal = ReadPrincipal(catalog, identity); });
  return principal;
}

Error Unauthenticated(std::string message) {
  return Refusal("unauthenticated", std::move(message),
                 "Sign in, run `varve login`, or send an API key as `Authorization: Bearer KEY`.");
}

Permissions HeldIn(const Principal& principal, const std::string& collection_id) {
  if (principal.OnlyPushes()) return {};
  return (GrantedAt(principal, "") | GrantedAt(principal, collection_id)) & Ceiling(principal);
}

Permissions HeldOn(const Principal& principal, const catalog::Entry& entry) {
  if (principal.OnlyPushes() && !std::ranges::contains(principal.identity.dataset_ids, entry.id)) {
    return {};
  }
  const std::string& id = entry.parent_id.empty() ? entry.id : entry.parent_id;
  if (principal.barred.contains(id)) return {};
  Permissions held = GrantedOn(principal, entry);
  if (principal.under_policy.contains(id)) {
    held = held & (IsAdmin(principal) ? Permissions{kRead, kShare, kRestrict} : Permissions{kRead});
  }
  return held & Ceiling(principal);
}

bool IsAdmin(const Principal& principal) { return HeldIn(principal, "").Has(kAdminister); }

bool Sees(const Principal& principal, const catalog::Entry& entry) {
  return HeldOn(principal, entry).Any();
}

bool ReadsWhole(const Principal& principal, const catalog::Entry& entry) {
  return HeldOn(principal, entry).Has(kRead) && !principal.under_policy.contains(entry.id);
}

bool ReadsInputsWhole(Catalog& catalog, const Principal& principal, const catalog::Entry& entry) {
  return std::ranges::all_of(catalog::NeedsOf(catalog, entry.id),
                             std::bind_front(ReadsWhole, std::cref(principal)));
}

std::vector<catalog::Entry> EntriesFor(Catalog& catalog, const Principal& principal,
                                       catalog::State state, Permission permission) {
  std::vector<catalog::Entry> entries = catalog::ListEntries(catalog, state);
  std::erase_if(entries, [&](const catalog::Entry& entry) {
    return !HeldOn(principal, entry).Has(permission);
  });
  return entries;
}

catalog::Entry RequireSeen(Catalog& catalog, const Principal& principal, std::string_view name) {
  std::optional<catalog::Entry> entry = catalog::FindByName(catalog, name);
  if (entry && Sees(principal, *entry)) return std::move(*entry);
  if (entry && principal.barred.contains(entry->id) && GrantedOn(principal, *entry).Any() &&
      !principal.OnlyPushes()) {
    throw Refusal(
        "under_policy",
        fmt::format("{} is derived from data of which a policy limits what you see.", name),
        "Ask its query as a view instead, which runs with your own rights.");
  }
  std::vector<std::string> names;
  for (const catalog::Entry& other : EntriesFor(catalog, principal, catalog::State::kLive, kRead)) {
    names.push_back(other.name.ToString());
  }
  if (principal.OnlyPushes()) {
    throw catalog::NoSuchDataset(name,
                                 "This key writes only to the datasets that it was made for.");
  }
  throw catalog::NoSuchDataset(
      name, names.empty() && principal.Is(Means::kFolder)
                ? "This workspace is empty. Check -w, or start with `varve load`."
                : Suggestion(name, names) + "`varve list` shows the datasets.");
}

catalog::Entry RequireLive(Catalog& catalog, const Principal& principal, std::string_view name,
                           Permission permission) {
  catalog::Entry entry = RequireSeen(catalog, principal, name);
  if (entry.state != catalog::State::kLive) entry = catalog::RequireLive(catalog, name);
  Require(principal, entry, permission);
  return entry;
}

void Require(const Principal& principal, const catalog::Entry& entry, Permission permission) {
  if (HeldOn(principal, entry).Has(permission)) return;
  if (principal.under_policy.contains(entry.id)) throw UnderPolicy(entry, "do more than read it");
  throw Forbidden(principal, permission, entry.name.ToString());
}

void RequireWhole(const Principal& principal, const catalog::Entry& entry, std::string_view task) {
  Require(principal, entry, kRead);
  if (!ReadsWhole(principal, entry)) throw UnderPolicy(entry, task);
}

void RequireIn(const Principal& principal, const std::string& collection_id, std::string_view place,
               Permission permission) {
  if (HeldIn(principal, collection_id).Has(permission)) return;
  throw Forbidden(principal, permission, collection_id.empty() ? "the workspace" : place);
}

void RequireSomewhere(const Principal& principal, Permission permission) {
  const auto has_it = [&](const auto& grant) {
    return (grant.second & Ceiling(principal)).Has(permission);
  };
  if (principal.Is(Means::kFolder) || std::ranges::any_of(principal.granted, has_it)) return;
  throw Forbidden(principal, permission, "something");
}

void RequireCovering(Permissions held, Permissions wanted, std::string_view task) {
  if (held.Covers(wanted)) return;
  std::vector<std::string> lacking;
  for (const Permission permission : (wanted - held).List())
    lacking.emplace_back(Spelling(permission));
  throw Refusal("forbidden",
                fmt::format("You may not {}, since you do not hold: {}.", task, Join(lacking)),
                "Ask an owner.");
}

void RequireRankOver(Catalog& catalog, const Principal& principal, const std::string& holder_id) {
  RequireCovering(HeldIn(principal, ""), GrantedTo(catalog, holder_id)[""],
                  "change a user or group that holds more than you");
}

}  // namespace varve::access
