#include "datasets/upkeep/trash.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/range.h"
#include "catalog/dependencies.h"
#include "datasets/erase/generations.h"
#include "datasets/objects/blobs.h"
#include "datasets/structure/dependents.h"
#include "datasets/write/transaction.h"
#include "jobs/exports.h"
#include "jobs/job.h"
#include "jobs/uploads.h"
#include "storage/folder_storage.h"

namespace varve::datasets {
namespace {

// A write that found the dataset live a moment ago loses its race to this commit.
void CommitFence(const Session& session, const catalog::Entry& entry) {
  UntilLanded(session.workspace, [&]() -> std::optional<bool> {
    const auto current = catalog::FindById(session.workspace.catalog, entry.id);
    if (!current || current->state != catalog::State::kTrashed) return true;
    Transaction transaction(session, Open(session.workspace, *current));
    if (!transaction.dataset().HasStructure()) return true;
    if (transaction.Commit(transaction.NextRecord(Action::kTrash))) return true;
    return std::nullopt;
  });
}

bool BeginAndFinishPurge(Workspace& workspace, const catalog::Entry& entry) {
  if (!catalog::MoveEntry(workspace.catalog, entry, catalog::State::kPurging)) return false;
  // Failed loads and exports hold its rows too.
  for (const std::string& job :
       jobs::RemoveFinishedJobsOf(workspace.catalog, entry.name.ToString())) {
    jobs::Uploads(workspace.storage, workspace.catalog).RemoveThoseOfJob(job);
  }
  jobs::Exports(workspace.storage, workspace.catalog).RemoveThoseOfDataset(entry.id);
  FinishPurge(workspace, entry);
  return true;
}

}  // namespace

catalog::Entry Trash(const Session& session, const std::string& name, int64_t days) {
  CheckRange("--days", days, 1, kMostTrashDays);
  Workspace& workspace = session.workspace;
  // Its log is not read, so that a damaged dataset can be trashed too.
  const Dataset dataset{.entry = catalog::RequireLive(workspace.catalog, name)};
  RecheckDependents(workspace, dataset);
  catalog::Entry trashed = dataset.entry;
  trashed.state = catalog::State::kTrashed;
  trashed.purge_at = {workspace.clock().micros + days * kMicrosPerDay};
  workspace.catalog.Transact([&] {
    RefuseIfNeeded(session, dataset.entry);
    if (!catalog::MoveEntry(workspace.catalog, dataset.entry, trashed.state, trashed.purge_at)) {
      catalog::RequireLive(workspace.catalog, name);
    }
  });
  try {
    CommitFence(session, trashed);
  } catch (const Error& error) {
    // No write can land on a log that cannot be read.
    if (error.blame == Blame::kMachine) throw;
  }
  return trashed;
}

catalog::Entry RequireTrashed(Workspace& workspace, const std::string& name) {
  std::optional<catalog::Entry> entry = catalog::FindByName(workspace.catalog, name);
  if (entry && entry->state == catalog::State::kTrashed && !PurgeIfDue(workspace, *entry)) {
    return std::move(*entry);
  }
  catalog::RequireLive(workspace.catalog, name);
  throw Refusal("not_trashed", fmt::format("{} is not in the trash.", name),
                fmt::format("`varve trash {}` puts it there.", name));
}

catalog::Entry Untrash(const Session& session, const std::string& name) {
  Workspace& workspace = session.workspace;
  const catalog::Entry entry = RequireTrashed(workspace, name);
  workspace.catalog.Transact([&] {
    const std::vector<catalog::Entry> needed = catalog::TrashedNeedsOf(workspace.catalog, entry.id);
    if (!needed.empty() && !access::Sees(session.principal, needed.front())) {
      throw Refusal("needs_trashed",
                    fmt::format("{} depends on something else in the trash.", name),
                    "Ask an admin to bring both back.");
    }
    if (!needed.empty()) {
      throw Refusal(
          "needs_trashed",
          fmt::format("{} depends on {}, which is in the trash too.", name, needed.front().name),
          fmt::format("First run `varve untrash {}`.", needed.front().name));
    }
    std::ignore = catalog::MoveEntry(workspace.catalog, entry, catalog::State::kLive);
  });
  return catalog::RequireLive(workspace.catalog, name);
}

catalog::Entry Purge(Workspace& workspace, const std::string& name) {
  return UntilLanded(workspace, [&]() -> std::optional<catalog::Entry> {
    catalog::Entry entry = RequireTrashed(workspace, name);
    if (!BeginAndFinishPurge(workspace, entry)) return std::nullopt;
    entry.purge_at = workspace.clock();
    return entry;
  });
}

bool PurgeIfDue(Workspace& workspace, const catalog::Entry& entry) {
  return entry.state == catalog::State::kTrashed && entry.purge_at <= workspace.clock() &&
         BeginAndFinishPurge(workspace, entry);
}

void FinishPurge(Workspace& workspace, const catalog::Entry& entry) {
  RemoveEarlierTables(workspace, entry);
  workspace.storage.RemoveFolder(NextTableOf(workspace, entry).folder);
  workspace.storage.RemoveFolder(TableOf(workspace, entry).folder);
  if (entry.HoldsFiles()) workspace.storage.RemoveFolder(BlobFolder(entry));
  if (entry.StaysInPlace())
    storage::FolderStorage(workspace.folder).RemoveFolder(CopiesFolder(entry.id));
  catalog::RemoveEntry(workspace.catalog, entry.id);
}

}  // namespace varve::datasets
