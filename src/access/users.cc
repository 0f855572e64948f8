#include "access/users.h"

#include <fmt/format.h>

#include "base/label.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

using catalog::Select;
using catalog::SelectOne;

template <class Account>
std::optional<Account> FindAccount(Catalog& catalog, std::string_view name) {
  return SelectOne<Account>(catalog, "WHERE name = $1", {Lower(name)});
}

template <class Account>
Account RequireAccount(Catalog& catalog, std::string_view noun, std::string_view name) {
  if (std::optional<Account> account = FindAccount<Account>(catalog, name)) return *account;
  throw Refusal("not_found", fmt::format("There is no {} called {}.", noun, Shorten(name)),
                fmt::format("`varve {}s` lists them.", noun));
}

template <class Account>
void AddAccount(Catalog& catalog, std::string_view noun, Account& account) {
  account.name = AccountName(account.name);
  catalog.Transact([&] {
    if (FindAccount<Account>(catalog, account.name)) {
      throw Refusal("name_taken",
                    fmt::format("There is already a {} called {}.", noun, account.name),
                    "Choose another name.");
    }
    catalog::Insert(catalog, account);
  });
}

void CheckAttribute(const std::string& name, const std::string& value) {
  if (name != Lower(name) || name.contains('.') || !IsColumnName("a" + name) || name.empty() ||
      name.front() < 'a' || name == "user" || name == "groups") {
    throw Refusal("bad_name", fmt::format("\"{}\" cannot name an attribute.", Shorten(name)),
                  "Use a lowercase letter, then letters, digits and _. Policies already have "
                  "`user` and `groups`.");
  }
  CheckLabel("An attribute's value", value);
}

void Tidy(User& user) {
  user.email = Lower(Trim(user.email));
  if (!user.email.empty()) CheckLabel("An email address", user.email);
  if (!user.display_name.empty()) CheckLabel("A display name", user.display_name);
  std::erase_if(user.attributes, [](const auto& attribute) { return attribute.second.empty(); });
  if (user.attributes.size() > limits::kAttributes) {
    throw Refusal("too_many_attributes",
                  fmt::format("A user has at most {} attributes.", limits::kAttributes),
                  "Use groups for long lists.");
  }
  for (const auto& [name, value] : user.attributes) CheckAttribute(name, value);
}

}  // namespace

bool IsAccountName(std::string_view text) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789._-+@";
  constexpr size_t kLettersAndDigits = 36;
  const std::string name = Lower(text);
  return !name.empty() && name.size() <= limits::kLabelBytes &&
         kAllowed.find(name.front()) < kLettersAndDigits &&
         name.find_first_not_of(kAllowed) == std::string::npos;
}

std::string AccountName(std::string_view text) {
  if (IsAccountName(text)) return Lower(text);
  throw Refusal("bad_name", fmt::format("\"{}\" cannot name a user, group or role.", Shorten(text)),
                "Use ASCII letters, digits and . _ - + @, and start with a letter or a digit.");
}

std::optional<User> FindUser(Catalog& catalog, std::string_view name) {
  return FindAccount<User>(catalog, name);
}

std::optional<User> FindUserById(Catalog& catalog, const std::string& id) {
  return SelectOne<User>(catalog, "WHERE id = $1", {id});
}

User RequireUser(Catalog& catalog, std::string_view name) {
  return RequireAccount<User>(catalog, "user", name);
}

Group RequireGroup(Catalog& catalog, std::string_view name) {
  return RequireAccount<Group>(catalog, "group", name);
}

void AddUser(Catalog& catalog, User& user) {
  Tidy(user);
  AddAccount(catalog, "user", user);
}

void UpdateUser(Catalog& catalog, User& user) {
  Tidy(user);
  catalog::Update(catalog, user);
}

void AddGroup(Catalog& catalog, Group& group) {
  CheckDescription("A description", group.description);
  AddAccount(catalog, "group", group);
}

void RemoveGroup(Catalog& catalog, const Group& group) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM grants WHERE holder_id = $1", {group.id});
    catalog.Run("DELETE FROM policies WHERE holder_id = $1", {group.id});
    catalog.Run("DELETE FROM tag_policies WHERE holder_id = $1", {group.id});
    catalog.Run("DELETE FROM user_groups WHERE id = $1", {group.id});
  });
}

void SetMembership(Catalog& catalog, const User& user, const Group& group, bool is_member) {
  catalog.Run(is_member ? "INSERT INTO memberships VALUES ($1, $2) ON CONFLICT DO NOTHING"
                        : "DELETE FROM memberships WHERE user_id = $1 AND group_id = $2",
              {user.id, group.id});
}

std::vector<Group> GroupsOf(Catalog& catalog, const std::string& user_id) {
  return Select<Group>(
      catalog, "JOIN memberships ON group_id = id WHERE user_id = $1 ORDER BY name", {user_id});
}

std::vector<User> MembersOf(Catalog& catalog, const std::string& group_id) {
  return Select<User>(catalog, "JOIN memberships ON user_id = id WHERE group_id = $1 ORDER BY name",
                      {group_id});
}

std::string IdOf(Catalog& catalog, const Holder& holder) {
  if (holder.user.has_value() == holder.group.has_value()) {
    throw UsageError("It must be for one user or one group.", "Give --user or --group.");
  }
  return holder.user ? RequireUser(catalog, *holder.user).id
                     : RequireGroup(catalog, *holder.group).id;
}

Holder HolderOf(Catalog& catalog, const std::string& id) {
  return {FindUserById(catalog, id).transform([](const User& user) { return user.name; }),
          SelectOne<Group>(catalog, "WHERE id = $1", {id}).transform([](const Group& group) {
            return group.name;
          })};
}

}  // namespace varve::access
