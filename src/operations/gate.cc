#include "operations/gate.h"

#include <fmt/format.h>

#include "access/collections.h"
#include "access/rights.h"
#include "base/binding.h"
#include "datasets/begin.h"
#include "datasets/question.h"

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

void CheckSharesNothingWithheld(const Context& context, const std::string& collection_id) {
  const access::Principal& asker = context.asker();
  if (IsAdmin(asker)) return;
  for (const auto& ids : {asker.under_policy, asker.barred}) {
    for (const std::string& id : ids) {
      const auto entry = catalog::FindById(context.catalog(), id);
      if (!entry || !std::ranges::contains(
                        access::Ancestry(context.catalog(), entry->collection_id), collection_id))
        continue;
      throw Refusal("under_policy",
                    "A data policy limits what you see in there, so you cannot share or move it.",
                    "Ask an admin.");
    }
  }
}

void CheckPlace(const Context& context, const Json& request, Permission permission) {
  if (request["dataset"].is_null()) {
    const access::Tree tree(context.catalog(), context.asker());
    const std::string id = tree.Require(request["collection"].text(), permission).id;
    if (permission == Permission::kShare) CheckSharesNothingWithheld(context, id);
  } else if (request["collection"].is_null()) {
    const catalog::Entry entry = access::RequireLive(context.catalog(), context.asker(),
                                                     request["dataset"].text(), permission);
    RequireOwnPlace(entry);
  } else {
    throw UsageError("--dataset and --collection both say where.", "Give one of them.");
  }
}

// A listing of no one thing may hold samples from any source that the asker reads.
std::vector<std::string> PlacesSeen(const Context& context) {
  std::vector<std::string> names;
  for (const catalog::Entry& entry :
       catalog::EntriesAfter(context.catalog(), {catalog::State::kLive, false}, "", SIZE_MAX,
                             [&](const catalog::Entry& each) {
                               return each.StaysInPlace() && access::Sees(context.asker(), each);
                             })) {
    names.push_back(entry.name.ToString());
  }
  return names;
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
      if (name.is_null()) return;
      if (const catalog::Entry entry =
              access::RequireLive(context.catalog(), asker, name.text(), permission);
          !description.Is(kForAnyKind)) {
        RequireKind(entry, catalog::Kind::kDataset);
      }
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
      if (description.Is(kAsJob)) DatasetsRead(description, context, request);
  }
}

void RequireOwnPlace(const catalog::Entry& entry) {
  if (entry.parent_id.empty()) return;
  throw Refusal(
      "wrong_kind",
      fmt::format("{} is a metric, which has the place and the grants of its dataset.", entry.name),
      "Name the dataset.");
}

std::vector<std::string> DatasetsRead(const Description& description, const Context& context,
                                      const Json& request) {
  if (description.needs.target != Target::kStatement) {
    if (!request["name"].is_null()) return {request["name"].text()};
    return PlacesSeen(context);
  }
  query::Asking asking = context.session.Asking();
  asking.rebuilds = false;
  const auto statement = FromJson<query::Statement>(request, "The request", UnknownFields::kIgnore);
  const query::BoundNames bound =
      description.needs.permission == Permission::kRead
          ? datasets::Question(statement).Bind(context.workspace(), asking, statement.scope)
          : context.resolvers.Bind(asking, engine::Edit(statement.sql).tables(), statement.scope);
  std::vector<std::string> names;
  names.reserve(bound.reads.size());
  for (const auto& [name, read] : bound.reads) names.push_back(read.entry.name.ToString());
  return names;
}

}  // namespace varve::operations
