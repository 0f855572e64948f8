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

// Only those who could have had the name learn that it is taken.
catalog::Entry NewEntry(const Session& session, const DatasetName& name,
                        const std::string& collection) {
  Workspace& workspace = session.workspace;
  const access::Tree tree(workspace.catalog, session.principal);
  const catalog::Entry entry{.id = NewUuid(workspace.random),
                             .name = name,
                             .owner = session.principal.name,
                             .created_at = workspace.clock(),
                             .collection_id = tree.Require(collection, Permission::kCreate).id};
  const std::optional<catalog::Entry> holder = HolderOf(workspace, name);
  if (!holder) return entry;
  if (!access::Sees(session.principal, *holder)) {
    throw Refusal("name_taken", fmt::format("The name {} is not available.", name),
                  "Choose another.");
  }
  catalog::RequireLive(workspace.catalog, name.ToString());
  throw Refusal(
      "name_taken", fmt::format("There is already a dataset called {}.", name),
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
      return NewEntry(session, name, collection);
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

Dataset BeginUnlessTaken(const Session& session, const DatasetName& name,
                         const std::string& collection) {
  return Begun(session.workspace, NewEntry(session, name, collection));
}

void Register(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  catalog.Establish();
  catalog.Transact([&] {
    catalog::AddEntry(catalog, entry);
    access::GrantToCreator(catalog, session.principal, entry.id);
  });
}

}  // namespace varve::datasets
