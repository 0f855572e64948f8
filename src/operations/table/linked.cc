// The operations on linked datasets.
#include "lake/linked.h"

#include "datasets/begin.h"
#include "operations/define.h"
#include "operations/labelling.h"

namespace varve::operations {
namespace {

using catalog::Kind;

struct UpdateRequest {
  DatasetName name;
  lake::LinkingChange change;
  Labelling labelling;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The linked dataset.", kPositional | kNeeded});
    self.change.Fields(field);
    self.labelling.Fields(field);
  }
};

lake::LinkedReport Report(const Context& context, const catalog::Entry& entry) {
  return lake::ReportOnLinked(context.session, entry);
}

lake::LinkedReport Save(const Context& context, const catalog::Entry& entry,
                        const UpdateRequest& request) {
  RequireKind(entry, Kind::kLinked);
  return request.labelling.Save(
      context, entry, [&] { lake::SaveLinked(context.session, entry, request.change); }, Report);
}

lake::LinkedReport Update(const Context& context, const UpdateRequest& request) {
  return Save(context, EntryNamed(context, request.name.ToString()), request);
}

struct CreateRequest {
  UpdateRequest content;
  std::string collection;

  void Fields(this auto& self, auto&& field) {
    self.content.Fields(field);
    field(self.collection, kPlaceField);
  }
};

lake::LinkedReport Create(const Context& context, const CreateRequest& request) {
  catalog::Entry entry =
      datasets::BeginUnlessTaken(context.session, request.content.name, request.collection).entry;
  entry.kind = Kind::kLinked;
  return Save(context, entry, request.content);
}

struct ShowRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The linked dataset.", kPositional | kNeeded});
  }
};

lake::LinkedReport Show(const Context& context, const ShowRequest& request) {
  return lake::ReportOnLinked(context.session, EntryNamed(context, request.name));
}

struct Listing {
  std::vector<lake::Heading> linked;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.linked, {"linked", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Listing List(const Context& context, const lake::Shelving& request) {
  Listing list;
  for (const catalog::Entry& entry :
       lake::PageOfEntries(context.session, request, list.next_cursor,
                           [](const catalog::Entry& each) { return each.kind == Kind::kLinked; })) {
    list.linked.push_back(lake::HeadingOf(context.session, entry));
  }
  return list;
}

}  // namespace

std::vector<Operation> LinkedOperations() {
  return {
      Define({"linked.create",
              "linked create",
              "POST /linked-datasets",
              "Read resources of one schema, from any folders, as one table.",
              {Target::kWorkspace, Permission::kAdminister},
              kCreates},
             Create),
      Define({"linked.update",
              "linked set",
              "PATCH /linked-datasets/{name}",
              "Change a linked dataset's members, patterns, reported schema or labels.",
              {Target::kDataset, Permission::kCurate},
              kForAnyKind},
             Update),
      Define({"linked.list",
              "linked list",
              "GET /linked-datasets",
              "List the linked datasets.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"linked.show",
              "linked show",
              "GET /linked-datasets/{name}",
              "Show a linked dataset's origins and fields, over all of its members.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             Show),
  };
}

}  // namespace varve::operations
