// The operations on users.
#include "access/grants.h"
#include "access/rights.h"
#include "access/roles.h"
#include "operations/accounts.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using access::User;

constexpr FieldInfo kName = {"name", "The user's name.", kPositional | kNeeded};
constexpr FieldInfo kDisplayName = {"display_name", "Their name for people.", 0, "TEXT"};
constexpr FieldInfo kEmail = {"email", "By this, OpenID Connect finds them.", 0, "ADDRESS"};
constexpr FieldInfo kAttributes = {"attribute", "For policies' filters; an empty value removes it.",
                                   0, "NAME=VALUE"};

enum class Standing { kActive, kInvited, kDisabled };
constexpr auto Spellings(Standing) { return Spelled("active", "invited", "disabled"); }

struct Account {
  User user;
  Standing standing = Standing::kActive;
  std::string role;
  std::vector<std::string> groups;
  std::optional<Invitation> invitation;

  void Fields(this auto& self, auto&& field) {
    field(self.user.name, {"name", "The user."});
    field(self.user.display_name, kDisplayName);
    field(self.user.email, kEmail);
    field(self.standing, {"status", "`invited` until they first sign in."});
    field(self.role, {"role", "Their own role on the whole workspace, if any."});
    field(self.groups, {"groups", "Their groups."});
    field(self.user.attributes, {"attributes", "What policies know of them."});
    field(self.user.created_at, {"created_at", "When they were added."});
    field(self.invitation, {"invitation", "The link to give them."});
  }
};

Account Present(const Context& context, const User& user) {
  Account account{.user = user, .role = access::RoleAt(context.catalog(), user.id, "")};
  if (user.password_hash.empty() && !user.vouched_as) account.standing = Standing::kInvited;
  if (user.disabled) account.standing = Standing::kDisabled;
  for (access::Group& group : access::GroupsOf(context.catalog(), user.id))
    account.groups.push_back(std::move(group.name));
  return account;
}

Account Invited(const Context& context, const User& user) {
  Account account = Present(context, user);
  account.invitation = Invite(context, user.id);
  return account;
}

User Managed(const Context& context, const std::string& name) {
  User user = access::RequireUser(context.catalog(), name);
  RequireRankOver(context.catalog(), context.asker(), user.id);
  return user;
}

struct Accounts {
  std::vector<Account> users;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.users, {"users", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Accounts List(const Context& context, const Paging& paging) {
  std::vector<User> users = catalog::Select<User>(context.catalog(), "ORDER BY name");
  Accounts list{.next_cursor = KeepPage(users, paging, &User::name)};
  for (const User& user : users) list.users.push_back(Present(context, user));
  return list;
}

struct AddRequest {
  User user;
  std::optional<std::string> role;

  void Fields(this auto& self, auto&& field) {
    field(self.user.name, kName);
    field(self.role, {"role", "Their role on the whole workspace; by default none.", 0, "ROLE"});
    field(self.user.display_name, kDisplayName);
    field(self.user.email, kEmail);
    field(self.user.attributes, kAttributes);
  }
};

Account Add(const Context& context, const AddRequest& request) {
  User user = request.user;
  user.id = context.NewId();
  user.created_at = context.Now();
  context.catalog().Transact([&] {
    access::AddUser(context.catalog(), user);
    if (request.role)
      GrantAs(context.catalog(), context.asker(), HeldIn(context.asker(), ""), user.id, "",
              request.role);
  });
  return Invited(context, user);
}

struct UpdateRequest {
  std::string name;
  std::optional<std::string> display_name;
  std::optional<std::string> email;
  std::map<std::string, std::string> attributes;
  std::optional<bool> disabled;

  void Fields(this auto& self, auto&& field) {
    field(self.name, kName);
    field(self.display_name, kDisplayName);
    field(self.email, kEmail);
    field(self.attributes, kAttributes);
    field(self.disabled, {"disabled", "Whether they are shut out, with their keys and links."});
  }
};

Account Update(const Context& context, const UpdateRequest& request) {
  User user;
  access::KeepingAnOwner(context.catalog(), [&] {
    user = Managed(context, request.name);
    user.display_name = request.display_name.value_or(user.display_name);
    user.email = request.email.value_or(user.email);
    for (const auto& [name, value] : request.attributes) user.attributes[name] = value;
    user.disabled = request.disabled.value_or(user.disabled);
    access::UpdateUser(context.catalog(), user);
    if (!user.disabled) return;
    access::RevokeAll(context.catalog(), user.id, access::Means::kSession);
    access::RevokeAll(context.catalog(), user.id, access::Means::kInvitation);
  });
  return Present(context, user);
}

struct InviteRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) { field(self.name, kName); }
};

Account InviteAgain(const Context& context, const InviteRequest& request) {
  const User user = Managed(context, request.name);
  if (user.disabled)
    throw Refusal("conflict", user.name + " is disabled.",
                  "Enable them first, with `varve users update --no-disabled`.");
  return Invited(context, user);
}

struct Directory {
  std::vector<std::string> users;
  std::vector<std::string> groups;

  void Fields(this auto& self, auto&& field) {
    field(self.users, {"users", "The names of the users who are not disabled."});
    field(self.groups, {"groups", "The names of the groups."});
  }
};

Directory ListNames(const Context& context, const Nothing&) {
  RequireSomewhere(context.asker(), Permission::kShare);
  Directory directory;
  for (User& user : catalog::Select<User>(context.catalog(), "WHERE disabled = 0 ORDER BY name")) {
    directory.users.push_back(std::move(user.name));
  }
  for (access::Group& group : catalog::Select<access::Group>(context.catalog(), "ORDER BY name")) {
    directory.groups.push_back(std::move(group.name));
  }
  return directory;
}

}  // namespace

std::vector<Operation> UserOperations() {
  constexpr Needs kAdmin = {Target::kWorkspace, Permission::kAdminister};
  return {
      Define({"users.list", "users list", "GET /users", "List the users.", kAdmin}, List),
      Define({"users.add", "users add", "POST /users",
              "Add a user, and make their invitation link.", kAdmin, kCreates},
             Add),
      Define({"users.update", "users update", "PATCH /users/{name}",
              "Change, disable or enable a user.", kAdmin},
             Update),
      Define({"users.invite", "users invite", "POST /users/{name}/invitation",
              "Make a link with which a user chooses a new password.", kAdmin, kCreates},
             InviteAgain),
      Define({"users.directory",
              "users directory",
              "GET /directory",
              "List the names of the users and groups that you can share with.",
              {Target::kSelf, Permission::kShare}},
             ListNames),
  };
}

}  // namespace varve::operations
