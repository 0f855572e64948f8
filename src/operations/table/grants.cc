// The operations that give and take roles.
#include "access/grants.h"

#include "access/collections.h"
#include "access/policies.h"
#include "access/rights.h"
#include "access/users.h"
#include "datasets/dataset.h"
#include "lake/selecting.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct Place {
  std::optional<std::string> dataset;
  std::optional<std::string> collection;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "On this dataset.", 0, "NAME"});
    field(self.collection,
          {"collection", "On this collection or folder; with neither, the workspace.", 0, "PATH"});
  }
};

struct Found {
  std::string id;
  std::string parent_id;
  access::Permissions held;
};

Found Find(const Context& context, const Place& place) {
  if (place.dataset) {
    const catalog::Entry entry = EntryNamed(context, *place.dataset);
    return {entry.id, entry.collection_id, HeldOn(context.asker(), entry)};
  }
  const std::string id =
      access::Tree(context.catalog(), context.asker()).Require(place.collection.value_or("")).id;
  return {id, id, HeldIn(context.asker(), id)};
}

enum class Level { kDataset, kCollection, kWorkspace };
constexpr auto Spellings(Level) { return Spelled("dataset", "collection", "workspace"); }

struct Granted {
  access::Holder holder;
  std::string role;
  Level level = Level::kDataset;
  std::string collection;
  bool inherited = false;

  void Fields(this auto& self, auto&& field) {
    self.holder.Fields(field);
    field(self.role, {"role", "The role."});
    field(self.level, {"on", "What it was granted on."});
    field(self.collection,
          {"collection", "That collection's path, if the asker sees it.", kSparse});
    field(self.inherited, {"inherited", "It comes from above, and is revoked there."});
  }
};

struct Grants {
  std::vector<Granted> grants;

  void Fields(this auto& self, auto&& field) {
    field(self.grants, {"grants", "All that hold there, the nearest first."});
  }
};

Grants GrantsReaching(const Context& context, const Place& place, const Found& found) {
  const access::Tree tree(context.catalog(), context.asker());
  std::vector<std::string> ids = access::Ancestry(context.catalog(), found.parent_id);
  if (place.dataset) ids.insert(ids.begin(), found.id);
  Grants list;
  for (const std::string& id : ids) {
    Level level = id.empty() ? Level::kWorkspace : Level::kCollection;
    if (place.dataset && id == found.id) level = Level::kDataset;
    const auto first = std::ssize(list.grants);
    for (const access::Grant& grant : access::GrantsAt(context.catalog(), id)) {
      list.grants.push_back({access::HolderOf(context.catalog(), grant.holder_id), grant.role,
                             level, tree.PathOf(id), id != found.id});
    }
    std::ranges::sort(list.grants.begin() + first, list.grants.end(), {}, &Granted::holder);
  }
  return list;
}

Grants List(const Context& context, const Place& place) {
  return GrantsReaching(context, place, Find(context, place));
}

struct GrantRequest {
  std::string role;
  access::Holder holder;
  Place place;
  access::Rules rules;

  void Fields(this auto& self, auto&& field) {
    field(self.role,
          {"role", "owner, admin, editor, viewer or a role of your own.", kPositional | kNeeded});
    self.holder.Fields(field);
    self.place.Fields(field);
    self.rules.Fields(field);
  }
};

// The two land together, so there is no moment in which the grant holds without its policy.
Grants Grant(const Context& context, const GrantRequest& request) {
  catalog::Catalog& catalog = context.catalog();
  const Found found = Find(context, request.place);
  const std::string holder_id = IdOf(catalog, request.holder);
  Columns columns;
  access::Rules rules;
  if (request.rules.Any()) {
    if (!request.place.dataset) throw UsageError("A policy is for one dataset.", "Give --dataset.");
    const catalog::Entry entry = EntryNamed(context, *request.place.dataset);
    Require(context.asker(), entry, Permission::kRestrict);
    columns = entry.StaysInPlace()
                  ? lake::ColumnsForPolicy(context.session, entry)
                  : OpenStructured(context.workspace(), *request.place.dataset).structure().columns;
    rules = Checked(request.rules, columns, *context.session.runner);
  }
  catalog.Transact([&] {
    if (request.rules.Any()) SetPolicy(catalog, found.id, holder_id, rules, columns);
    GrantAs(catalog, context.asker(), found.held, holder_id, found.id, request.role);
  });
  return GrantsReaching(context, request.place, found);
}

struct RevokeRequest {
  access::Holder holder;
  Place place;

  void Fields(this auto& self, auto&& field) {
    self.holder.Fields(field);
    self.place.Fields(field);
  }
};

Grants Revoke(const Context& context, const RevokeRequest& request) {
  const Found found = Find(context, request.place);
  GrantAs(context.catalog(), context.asker(), found.held, IdOf(context.catalog(), request.holder),
          found.id, std::nullopt);
  return GrantsReaching(context, request.place, found);
}

}  // namespace

std::vector<Operation> GrantOperations() {
  constexpr Needs kSharer = {Target::kPlace, Permission::kShare};
  return {
      Define({"grants.list", "grants", "GET /grants", "List who has which role on something.",
              kSharer},
             List),
      Define({"grants.set", "grant", "PUT /grants",
              "Give a user or a group a role, and with it perhaps a policy.", kSharer},
             Grant),
      Define({"grants.delete", "revoke", "DELETE /grants", "Take a role away. A policy stays.",
              kSharer},
             Revoke),
  };
}

}  // namespace varve::operations
