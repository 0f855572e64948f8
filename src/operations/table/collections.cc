// The operations on the tree of collections and folders. Moving something changes who inherits
// access to it, so it takes `share` there and `create` where it goes.
#include "access/collections.h"

#include "access/grants.h"
#include "access/rights.h"
#include "operations/define.h"
#include "operations/gate.h"

namespace varve::operations {
namespace {

using access::Collection;
using access::Tree;

constexpr FieldInfo kCollection = {"collection", "The collection or folder: its path or id.",
                                   kPositional | kNeeded};
constexpr FieldInfo kTo = {"to", "Where it goes: a path or an id, or / for the top.",
                           kPositional | kNeeded};

struct Filed {
  Collection collection;
  std::string path;
  std::vector<Permission> permissions;

  void Fields(this auto& self, auto&& field) {
    field(self.path, {"path", "Its path, from the top of what the asker sees."});
    self.collection.Fields(field);
    field(self.permissions, {"permissions", "What the asker may do in it."});
  }
};

Filed Present(const access::Principal& asker, const Tree& tree, const Collection& collection) {
  return {collection, tree.PathOf(collection.id), HeldIn(asker, collection.id).List()};
}

// With the asker's rights as they are after the change.
Filed Saved(const Context& context, const std::string& id) {
  const access::Principal asker = PrincipalOf(context.catalog(), context.asker().identity);
  const Tree tree(context.catalog(), asker);
  return Present(asker, tree, tree.Require(id));
}

// As it is stored, with the parent that the asker may not see.
Collection Stored(const Context& context, const std::string& id_or_path) {
  const std::string id = Tree(context.catalog(), context.asker()).Require(id_or_path).id;
  if (id.empty())
    throw UsageError("That is the top of the tree.", "Name a collection or a folder.");
  return access::FindCollection(context.catalog(), id).value();
}

std::string Destination(const Context& context, const std::string& to) {
  return Tree(context.catalog(), context.asker()).Require(to, Permission::kCreate).id;
}

// What is moved inherits from its destination, and that must give the mover nothing new.
std::string DestinationOf(const Context& context, access::Permissions held, const std::string& to) {
  std::string id = Destination(context, to);
  RequireCovering(held | access::Permissions{Permission::kAdminister, Permission::kOwn} |
                      HeldIn(context.asker(), ""),
                  HeldIn(context.asker(), id), "move it to where you hold more");
  return id;
}

struct Collections {
  std::vector<Filed> collections;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.collections, {"collections", "By path."});
    field(self.next_cursor, kNextCursor);
  }
};

Collections List(const Context& context, const Paging& paging) {
  const Tree tree(context.catalog(), context.asker());
  Collections list;
  for (const auto& [id, collection] : tree.collections())
    list.collections.push_back(Present(context.asker(), tree, collection));
  const auto order = [](const Filed& filed) { return filed.path + "/ " + filed.collection.id; };
  std::ranges::sort(list.collections, {}, order);
  list.next_cursor = KeepPage(list.collections, paging, order);
  return list;
}

struct CreateRequest {
  std::string name;
  std::string collection;
  std::string description;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name, in any script.", kPositional | kNeeded});
    field(self.collection, {"collection", "Make it a folder in this one.", 0, "PATH"});
    field(self.description, {"description", "What it is for.", 0, "TEXT"});
  }
};

Filed Create(const Context& context, const CreateRequest& request) {
  const std::string id = context.NewId();
  context.catalog().Transact([&] {
    access::SaveCollection(context.catalog(),
                           {id, Destination(context, request.collection), request.name,
                            request.description, context.asker().name, context.Now()});
    GrantToCreator(context.catalog(), context.asker(), id);
  });
  return Saved(context, id);
}

struct UpdateRequest {
  std::string collection;
  std::optional<std::string> name;
  std::optional<std::string> description;

  void Fields(this auto& self, auto&& field) {
    field(self.collection, kCollection);
    field(self.name, {"name", "Its new name.", 0, "TEXT"});
    field(self.description, {"description", "What it is for.", 0, "TEXT"});
  }
};

Filed Change(const Context& context, const std::string& id_or_path,
             const std::function<void(Collection&)>& change) {
  Collection collection;
  context.catalog().Transact([&] {
    collection = Stored(context, id_or_path);
    change(collection);
    SaveCollection(context.catalog(), collection);
  });
  return Saved(context, collection.id);
}

Filed Update(const Context& context, const UpdateRequest& request) {
  return Change(context, request.collection, [&](Collection& collection) {
    collection.name = request.name.value_or(collection.name);
    collection.description = request.description.value_or(collection.description);
  });
}

struct MoveRequest {
  std::string collection;
  std::string to;

  void Fields(this auto& self, auto&& field) {
    field(self.collection, kCollection);
    field(self.to, kTo);
  }
};

Filed Move(const Context& context, const MoveRequest& request) {
  return Change(context, request.collection, [&](Collection& collection) {
    collection.parent_id =
        DestinationOf(context, HeldIn(context.asker(), collection.id), request.to);
  });
}

struct RemoveRequest {
  std::string collection;

  void Fields(this auto& self, auto&& field) { field(self.collection, kCollection); }
};

Removed Remove(const Context& context, const RemoveRequest& request) {
  const Collection collection = Stored(context, request.collection);
  RemoveCollection(context.catalog(), collection);
  return {collection.name};
}

struct FileRequest {
  std::string name;
  std::string to;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.to, kTo);
  }
};

struct Moved {
  std::string dataset;
  std::string collection_id;
  std::string collection;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.collection_id, {"collection_id", "Where it now is; empty at the top."});
    field(self.collection, {"collection", "That one's path."});
  }
};

Moved MoveDataset(const Context& context, const FileRequest& request) {
  RequireOwnPlace(EntryNamed(context, request.name));
  std::string id;
  context.catalog().Transact([&] {
    id = DestinationOf(context, HeldOn(context.asker(), EntryNamed(context, request.name)),
                       request.to);
    FileEntry(context.catalog(), EntryNamed(context, request.name).id, id);
  });
  return {request.name, id, Tree(context.catalog(), context.asker()).PathOf(id)};
}

}  // namespace

std::vector<Operation> CollectionOperations() {
  return {
      Define({"datasets.move",
              "move",
              "POST /datasets/{name}/move",
              "Move a dataset to a collection or a folder.",
              {Target::kDataset, Permission::kShare},
              kForAnyKind},
             MoveDataset),
      Define({"collections.list",
              "collections list",
              "GET /collections",
              "List the collections and their folders.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"collections.create",
              "collections create",
              "POST /collections",
              "Make a collection, or a folder in one.",
              {Target::kPlace, Permission::kCreate},
              kCreates},
             Create),
      Define({"collections.update",
              "collections update",
              "PATCH /collections/{collection}",
              "Rename or describe a collection or a folder.",
              {Target::kPlace, Permission::kDescribe}},
             Update),
      Define({"collections.move",
              "collections move",
              "POST /collections/{collection}/move",
              "Move a collection or a folder, with all that it holds.",
              {Target::kPlace, Permission::kShare}},
             Move),
      Define({"collections.delete",
              "collections delete",
              "DELETE /collections/{collection}",
              "Remove an empty collection or folder.",
              {Target::kPlace, Permission::kRemove}},
             Remove),
  };
}

}  // namespace varve::operations
