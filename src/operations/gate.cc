#include "operations/gate.h"

#include <fmt/format.h>

#include "access/collections.h"
#include "access/rights.h"
#include "datasets/begin.h"

namespace varve::operations {
namespace {

using access::Permission;

void CheckDatasetOrNew(const Context& context, const Json& request, Permission permission) {
  const DatasetName name = DatasetName::Parse(request["name"].text());
  const std::string& collection = request["collection"].text();
  if (permission == Permission::kCreate) {
    datasets::BeginUnlessTaken(context.session, name, collection);
  } else {
    datasets::EntryToWrite(context.session, name, collection);
  }
}

void CheckPlace(const Context& context, const Json& request, Permission permission) {
  if (request["dataset"].is_null()) {
    access::Tree(context.catalog(), context.asker())
        .Require(request["collection"].text(), permission);
  } else if (request["collection"].is_null()) {
    access::RequireLive(context.catalog(), context.asker(), request["dataset"].text(), permission);
  } else {
    throw UsageError("--dataset and --collection both say where.", "Give one of them.");
  }
}

}  // namespace

void CheckCaller(const Description& description, const access::Principal& caller) {
  if (description.needs.target == Target::kAnyone) return;
  if (caller.Is(access::Means::kNone)) throw access::Unauthenticated("You are not signed in.");
  if (caller.OnlyPushes() && !description.Is(kForPushKeys)) {
    throw Refusal("forbidden", "A push key only sends data to the datasets that it was made for.",
                  "Use a personal key.");
  }
  if (caller.Is(access::Means::kAssistant) && description.Is(kForPeople)) {
    throw Refusal("forbidden", "An assistant's key cannot do that.", "A person must do it.");
  }
}

void CheckPermission(const Description& description, const Context& context, const Json& request) {
  const access::Principal& asker = context.asker();
  const Permission permission = description.needs.permission;
  const Json& name = request["name"];
  switch (description.needs.target) {
    case Target::kAnyone:
    case Target::kSelf:
      return;
    case Target::kWorkspace:
      return access::RequireIn(asker, "", "", permission);
    case Target::kDataset:
      if (!name.is_null()) access::RequireLive(context.catalog(), asker, name.text(), permission);
      return;
    case Target::kTrashed:
      return access::Require(asker, access::RequireSeen(context.catalog(), asker, name.text()),
                             permission);
    case Target::kDatasetOrNew:
      return CheckDatasetOrNew(context, request, permission);
    case Target::kPlace:
      return CheckPlace(context, request, permission);
    case Target::kStatement:
      // Binding checks each name as it runs. A job is checked now too, and not only when it starts.
      if (!description.Is(kAsJob)) return;
      for (const std::string& table : DatasetsNamed(description, request)) {
        context.resolvers.Find(asker, table, permission);
      }
  }
}

std::vector<std::string> DatasetsNamed(const Description& description, const Json& request) {
  if (description.needs.target != Target::kStatement) return {request["name"].text()};
  const std::string& sql = request["sql"].text();
  std::vector<std::string> names = description.needs.permission == Permission::kRead
                                       ? engine::Select(sql).tables()
                                       : engine::Edit(sql).tables();
  query::Scope scope;
  if (!request["dataset"].is_null()) scope.dataset = request["dataset"].text();
  for (std::string& name : names) name = query::RealName(name, scope);
  return names;
}

}  // namespace varve::operations
