// The operations on data objects.
#include "lake/objects/suggest_joins.h"
#include "operations/define.h"
#include "operations/labelling.h"

namespace varve::operations {
namespace {

using catalog::Kind;

lake::DataObjectReport ReportOnObject(const Context& context, const catalog::Entry& entry) {
  lake::DataObjectReport report{lake::HeadingOf(context.session, entry),
                                lake::OpenDataObject(context.catalog(), entry)};
  report.schema = lake::FieldsOf(context.session, report.object);
  return report;
}

struct SetRequest {
  DatasetName name;
  lake::Joining joining;
  std::string collection;
  Labelling labelling;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name; one that exists is replaced.", kPositional | kNeeded});
    self.joining.Fields(field);
    field(self.collection, kPlaceField);
    self.labelling.Fields(field);
  }
};

lake::DataObjectReport Set(const Context& context, const SetRequest& request) {
  const catalog::Entry entry =
      lake::EntryToSave(context.session, request.name, request.collection, Kind::kDataObject);
  return request.labelling.Save(
      context, entry, [&] { lake::SaveDataObject(context.session, entry, request.joining); },
      ReportOnObject);
}

struct ObjectRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The data object.", kPositional | kNeeded});
  }
};

lake::DataObjectReport Show(const Context& context, const ObjectRequest& request) {
  return ReportOnObject(context, EntryNamed(context, request.name));
}

lake::DataObjectProfile Profile(const Context& context, const ObjectRequest& request) {
  return lake::ProfileOf(
      context.session, lake::OpenDataObject(context.catalog(), EntryNamed(context, request.name)));
}

struct Listing {
  std::vector<lake::Heading> data_objects;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.data_objects, {"data_objects", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Listing List(const Context& context, const lake::Shelving& request) {
  Listing list;
  for (const catalog::Entry& entry : lake::PageOfEntries(
           context.session, request, list.next_cursor,
           [](const catalog::Entry& each) { return each.kind == Kind::kDataObject; })) {
    list.data_objects.push_back(lake::HeadingOf(context.session, entry));
  }
  return list;
}

struct SuggestRequest {
  std::vector<std::string> members;

  void Fields(this auto& self, auto&& field) { field(self.members, lake::kMembersField); }
};

lake::JoinGraph Suggest(const Context& context, const SuggestRequest& request) {
  return lake::SuggestJoins(context.session, request.members);
}

}  // namespace

std::vector<Operation> DataObjectOperations() {
  constexpr unsigned kLooks = kForAnyKind | kAsAnother;
  return {
      Define({"data_objects.suggest",
              "data-objects suggest",
              "POST /join-suggestions",
              "Suggest joins among resources and datasets, or all that a folder holds.",
              {Target::kSelf},
              kOnlyReads},
             Suggest),
      Define({"data_objects.set",
              "data-objects set",
              "PUT /data-objects/{name}",
              "Join resources and datasets under a name.",
              {Target::kDatasetOrNew, Permission::kWrite}},
             Set),
      Define({"data_objects.list",
              "data-objects list",
              "GET /data-objects",
              "List the data objects.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"data_objects.show",
              "data-objects show",
              "GET /data-objects/{name}",
              "Show a data object's members, joins and fields.",
              {Target::kDataset},
              kLooks},
             Show),
      Define({"data_objects.profile",
              "data-objects profile",
              "GET /data-objects/{name}/profile",
              "Count a data object's records, and how well each join matches.",
              {Target::kDataset},
              kLooks},
             Profile),
  };
}

}  // namespace varve::operations
