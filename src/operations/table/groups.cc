// The operations on groups and roles.
#include "access/grants.h"
#include "access/rights.h"
#include "access/roles.h"
#include "access/users.h"
#include "base/label.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using access::Group;
using access::Role;

struct Team {
  Group group;
  std::string role;
  std::vector<std::string> members;

  void Fields(this auto& self, auto&& field) {
    field(self.group.name, {"name", "The group."});
    field(self.group.description, {"description", "What it is for."});
    field(self.role, {"role", "Its role on the whole workspace, if any."});
    field(self.members, {"members", "Its users."});
  }
};

Team Present(const Context& context, const Group& group) {
  Team team{group, access::RoleAt(context.catalog(), group.id, "")};
  for (access::User& user : access::MembersOf(context.catalog(), group.id))
    team.members.push_back(std::move(user.name));
  return team;
}

Group Managed(const Context& context, const std::string& name) {
  Group group = access::RequireGroup(context.catalog(), name);
  RequireRankOver(context.catalog(), context.asker(), group.id);
  return group;
}

void SetMembers(const Context& context, const Group& group, const std::vector<std::string>& names,
                bool are_members) {
  for (const std::string& name : names) {
    SetMembership(context.catalog(), access::RequireUser(context.catalog(), name), group,
                  are_members);
  }
}

struct Teams {
  std::vector<Team> groups;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.groups, {"groups", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Teams List(const Context& context, const Paging& paging) {
  std::vector<Group> groups = catalog::Select<Group>(context.catalog(), "ORDER BY name");
  Teams list{.next_cursor = KeepPage(groups, paging, &Group::name)};
  for (const Group& group : groups) list.groups.push_back(Present(context, group));
  return list;
}

constexpr FieldInfo kName = {"name", "Its name.", kPositional | kNeeded};
constexpr FieldInfo kDescription = {"description", "What it is for.", 0, "TEXT"};

struct CreateRequest {
  std::string name;
  std::string description;
  std::vector<std::string> members;

  void Fields(this auto& self, auto&& field) {
    field(self.name, kName);
    field(self.description, kDescription);
    field(self.members, {"members", "Its users.", kCommas, "A,B"});
  }
};

Team Create(const Context& context, const CreateRequest& request) {
  Group group{context.NewId(), request.name, request.description};
  context.catalog().Transact([&] {
    AddGroup(context.catalog(), group);
    SetMembers(context, group, request.members, true);
  });
  return Present(context, group);
}

struct UpdateRequest {
  std::string name;
  std::optional<std::string> description;
  std::vector<std::string> add;
  std::vector<std::string> remove;

  void Fields(this auto& self, auto&& field) {
    field(self.name, kName);
    field(self.description, kDescription);
    field(self.add, {"add", "Users who join it.", kCommas, "A,B"});
    field(self.remove, {"remove", "Users who leave it.", kCommas, "A,B"});
  }
};

Team Update(const Context& context, const UpdateRequest& request) {
  Group group;
  access::KeepingAnOwner(context.catalog(), [&] {
    group = Managed(context, request.name);
    group.description = request.description.value_or(group.description);
    CheckDescription("A description", group.description);
    catalog::Update(context.catalog(), group);
    SetMembers(context, group, request.add, true);
    SetMembers(context, group, request.remove, false);
  });
  return Present(context, group);
}

struct DeleteRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) { field(self.name, kName); }
};

Removed Delete(const Context& context, const DeleteRequest& request) {
  access::KeepingAnOwner(context.catalog(),
                         [&] { RemoveGroup(context.catalog(), Managed(context, request.name)); });
  return {request.name};
}

struct ListedRole {
  Role role;
  bool built_in = false;

  void Fields(this auto& self, auto&& field) {
    self.role.Fields(field);
    field(self.built_in, {"built_in", "It is one of the four that never change."});
  }
};

struct Roles {
  std::vector<ListedRole> roles;

  void Fields(this auto& self, auto&& field) {
    field(self.roles, {"roles", "The built-in ones first."});
  }
};

Roles ListRoles(const Context& context, const Nothing&) {
  Roles list;
  for (const Role& role : access::ListRoles(context.catalog()))
    list.roles.push_back({role, access::IsBuiltInRole(role.name)});
  return list;
}

void RequireRankOverRole(const Context& context, const Role& role) {
  RequireCovering(HeldIn(context.asker(), ""), access::Permissions(role.permissions),
                  "make or change that role");
}

ListedRole SetRole(const Context& context, const Role& role) {
  RequireRankOverRole(context, role);
  if (const auto earlier = access::FindRole(context.catalog(), role.name))
    RequireRankOverRole(context, *earlier);
  return {access::SetRole(context.catalog(), role)};
}

Removed DeleteRole(const Context& context, const DeleteRequest& request) {
  const Role role = access::RequireRole(context.catalog(), request.name);
  RequireRankOverRole(context, role);
  RemoveRole(context.catalog(), role);
  return {role.name};
}

}  // namespace

std::vector<Operation> GroupOperations() {
  constexpr Needs kAdmin = {Target::kWorkspace, Permission::kAdminister};
  return {
      Define({"groups.list", "groups list", "GET /groups", "List the groups and their members.",
              kAdmin},
             List),
      Define({"groups.create", "groups create", "POST /groups", "Make a group of users.", kAdmin,
              kCreates},
             Create),
      Define({"groups.update", "groups update", "PATCH /groups/{name}",
              "Add users to a group, or take them out.", kAdmin},
             Update),
      Define({"groups.delete", "groups delete", "DELETE /groups/{name}",
              "Remove a group, with its grants and policies.", kAdmin},
             Delete),
      Define({"roles.list",
              "roles list",
              "GET /roles",
              "List the roles and their permissions.",
              {Target::kSelf}},
             ListRoles),
      Define({"roles.set", "roles set", "PUT /roles/{name}", "Make or change a role of your own.",
              kAdmin},
             SetRole),
      Define({"roles.delete", "roles delete", "DELETE /roles/{name}",
              "Remove a role that nobody has.", kAdmin},
             DeleteRole),
  };
}

}  // namespace varve::operations
