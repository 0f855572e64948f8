#include "datasets/begin.h"

#include <fmt/format.h>

#include "access/collections.h"
#include "access/grants.h"
#include "access/rights.h"
#include "datasets/upkeep/trash.h"

namespace varve::datasets {
namespace {

using access::Permission;

// Nothing if the name is free.
std::optional<catalog::Entry> HolderOf(Workspace& workspace, const DatasetName& name) {
  std::optional<catalog::Entry> holder = catalog::FindByName(workspace.catalog, name.ToString());
  if (holder && PurgeIfDue(workspace, *holder)) return std::nullopt;
  return holder;
}

catalog::Entry PlaceFor(const Session& session, const std::string& collection) {
  if (collection == kPrivately) {
    access::RequireSomewhere(session.principal, Permission::kCreate);
    return {.is_private = true};
  }
  const access::Tree tree(session.workspace.catalog, session.principal);
  return {.collection_id = tree.Require(collection, Permission::kCreate).id};
}

// `entry` has its place. Only those who could have had the name get here, and learn if it is taken.
catalog::Entry NewEntry(const Session& session, const DatasetName& name, catalog::Entry entry) {
  Workspace& workspace = session.workspace;
  entry.id = NewUuid(workspace.random);
  entry.name = name;
  entry.owner = session.principal.name;
  entry.created_at = workspace.clock();
  const std::optional<catalog::Entry> holder = HolderOf(workspace, name);
  if (!holder) return entry;
  if (!access::Sees(session.principal, *holder)) {
    throw Refusal("name_taken", fmt::format("The name {} is not available.", name),
                  "Choose another.");
  }
  catalog::RequireLive(workspace.catalog, name.ToString());
  throw Refusal(
      "name_taken", fmt::format("There is already a {} called {}.", NounFor(*holder), name),
      fmt::format("Choose another name, or change that one with `varve propose {}`.", name));
}

Dataset Begun(Workspace& workspace, const catalog::Entry& entry) {
  return {.entry = entry, .table = TableOf(workspace, entry)};
}

}  // namespace

catalog::Entry EntryToWrite(const Session& session, const DatasetName& name,
                            const std::string& collection) {
  const access::Principal& asker = session.principal;
  while (true) {
    const std::optional<catalog::Entry> holder = HolderOf(session.workspace, name);
    if (asker.OnlyPushes() || (holder && access::Sees(asker, *holder))) {
      return access::RequireLive(session.workspace.catalog, asker, name.ToString(),
                                 Permission::kWrite);
    }
    try {
      return NewEntry(session, name, PlaceFor(session, collection));
    } catch (const Error& error) {
      // Another writer may have created it a moment ago.
      if (holder || error.code != "name_taken") throw;
    }
  }
}

Dataset OpenOrBegin(const Session& session, const DatasetName& name,
                    const std::string& collection) {
  const catalog::Entry entry = EntryToWrite(session, name, collection);
  return entry.state == catalog::State::kLive ? Open(session.workspace, entry)
                                              : Begun(session.workspace, entry);
}

catalog::Entry EntryBeside(const Session& session, const DatasetName& name,
                           const catalog::Entry& parent) {
  const std::optional<catalog::Entry> holder = HolderOf(session.workspace, name);
  if (holder && access::Sees(session.principal, *holder)) {
    return access::RequireLive(session.workspace.catalog, session.principal, name.ToString(),
                               Permission::kPropose);
  }
  return NewEntry(session, name,
                  {.collection_id = parent.collection_id,
                   .parent_id = parent.id,
                   .is_private = parent.is_private});
}

bool AwaitsColumns(const Dataset& dataset) {
  return !dataset.HasStructure() ||
         (IsPlaceholder(dataset.structure()) && dataset.standing().rows == 0);
}

Dataset BeginUnlessTaken(const Session& session, const DatasetName& name,
                         const std::string& collection) {
  return Begun(session.workspace, NewEntry(session, name, PlaceFor(session, collection)));
}

void Register(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  catalog.Establish();
  catalog.Transact([&] {
    catalog::AddEntry(catalog, entry);
    if (entry.parent_id.empty()) access::GrantToCreator(catalog, session.principal, entry.id);
  });
}

}  // namespace varve::datasets
