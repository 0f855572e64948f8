// Users and groups. A user is disabled, never removed, so that a name in history keeps its meaning.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::access {

using catalog::Catalog;

struct User {
  static constexpr std::string_view kTable = "users";

  std::string id;
  std::string name;
  std::string display_name;
  std::string email;
  std::map<std::string, std::string> attributes;
  bool disabled = false;
  Instant created_at;
  std::string password_hash;              // Empty until they choose a password.
  std::optional<std::string> vouched_as;  // An OpenID Connect issuer and subject.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.name, {"name"});
    field(self.display_name, {"display_name"});
    field(self.email, {"email"});
    field(self.attributes, {"attributes"});
    field(self.disabled, {"disabled"});
    field(self.created_at, {"created_at"});
    field(self.password_hash, {"password_hash"});
    field(self.vouched_as, {"vouched_as"});
  }
};

struct Group {
  static constexpr std::string_view kTable = "user_groups";

  std::string id;
  std::string name;
  std::string description;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.name, {"name"});
    field(self.description, {"description"});
  }
};

// The name of a user, group or role, in lowercase. Refuses with `bad_name` what is not ASCII
// letters, digits and . _ - + @, so that no name can pass for another.
std::string AccountName(std::string_view text);
bool IsAccountName(std::string_view text);

// Names are found in any case. Each Require refuses with `not_found`.
std::optional<User> FindUser(Catalog& catalog, std::string_view name);
std::optional<User> FindUserById(Catalog& catalog, const std::string& id);
User RequireUser(Catalog& catalog, std::string_view name);
Group RequireGroup(Catalog& catalog, std::string_view name);

// Each checks the record's texts. Adding refuses with `name_taken`.
void AddUser(Catalog& catalog, User& user);
void UpdateUser(Catalog& catalog, User& user);
void AddGroup(Catalog& catalog, Group& group);

// With its grants and policies.
void RemoveGroup(Catalog& catalog, const Group& group);

void SetMembership(Catalog& catalog, const User& user, const Group& group, bool is_member);

// By name.
std::vector<Group> GroupsOf(Catalog& catalog, const std::string& user_id);
std::vector<User> MembersOf(Catalog& catalog, const std::string& group_id);

// Whom a grant or a policy is for: one of the two.
struct Holder {
  std::optional<std::string> user;
  std::optional<std::string> group;

  auto operator<=>(const Holder&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.user, {"user", "The user that it is for.", 0, "NAME"});
    field(self.group, {"group", "Or the group.", 0, "NAME"});
  }
};

std::string IdOf(Catalog& catalog, const Holder& holder);
Holder HolderOf(Catalog& catalog, const std::string& id);

// SQL that is true where `holder_id` is the user whose id is $1, or one of their groups.
constexpr std::string_view kHeldByUser =
    "holder_id IN (SELECT $1 UNION ALL SELECT group_id FROM memberships WHERE user_id = $1)";

}  // namespace varve::access
