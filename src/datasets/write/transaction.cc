#include "datasets/write/transaction.h"

#include <fmt/format.h>
#include <unistd.h>

#include <unordered_set>

#include "access/policies.h"
#include "base/error.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "datasets/begin.h"
#include "datasets/erase/generations.h"
#include "datasets/history/catch_up.h"
#include "datasets/open_datasets.h"
#include "delta/log.h"
#include "delta/log_files.h"
#include "jobs/job.h"

namespace varve::datasets {
namespace {

constexpr int kMostLostRaces = 500;

// How far the clocks of two nodes may differ.
constexpr int64_t kClockSlackMicros = 2 * kMicrosPerSecond;

// The operation names that other engines show in a table's history.
std::string_view DeltaOperation(Action action) {
  static constexpr auto kOperations =
      Spelled("WRITE", "MERGE", "RESTORE", "WRITE", "CLONE", "WRITE", "CHANGE STRUCTURE",
              "NAME VERSION", "OPTIMIZE", "EXPIRE VERSIONS", "TRASH", "WRITE", "ERASE");
  static_assert(kOperations.size() == Spellings(Action{}).size());
  return kOperations[static_cast<size_t>(action)];
}

void SetFileActions(const delta::Snapshot& snapshot, const RowFiles& files, delta::Commit& commit) {
  std::unordered_set<std::string> old_files;
  for (const delta::DataFile& file : snapshot.files) old_files.insert(file.Identity());
  for (const RowFile& file : files) {
    if (old_files.erase(file.file.Identity()) == 0) commit.added.push_back(file.file);
  }
  for (const delta::DataFile& file : snapshot.files) {
    if (old_files.contains(file.Identity())) commit.removed.push_back(file);
  }
}

// The snapshot may have come from memory, and a commit that follows a gap could not be read.
void RequireLogEnd(Workspace& workspace, const Dataset& dataset) {
  const LogVersion end = dataset.snapshot.version;
  if (end.value < 0 || workspace.storage.Exists(delta::CommitKey(dataset.table, end))) return;
  if (workspace.open_datasets != nullptr) workspace.open_datasets->Forget(dataset.table.folder);
  OpenAt(workspace, dataset.entry, end, {});
}

Error OutcomeUnknown(const Dataset& dataset, const std::string& id) {
  Error error = MachineFailure(
      "outcome_unknown",
      fmt::format("Storage failed during the commit to {}, which may or may not have landed.",
                  dataset.name()),
      fmt::format("Look for {} in `varve --json history {}` before you try again. A load with "
                  "--idempotency-key is always safe to repeat.",
                  id, dataset.name()));
  error.id = id;
  return error;
}

}  // namespace

Transaction::Transaction(const Session& session, Dataset dataset, DryRun dry_run)
    : session_(session),
      dataset_(std::move(dataset)),
      dry_run_(dry_run),
      began_(session.workspace.clock()) {
  if (is_dry_run()) {
    drafts_.emplace(session.workspace);
    return;
  }
  if (IsNew()) Register(session, dataset_.entry);
  drafts_.emplace(session.workspace, dataset_.table);
}

Transaction::~Transaction() {
  drafts_.reset();
  if (is_dry_run() || !IsNew() || may_have_landed_) return;
  try {
    session_.workspace.storage.RemoveFolder(dataset_.table.folder);
    catalog::RemoveEntry(session_.workspace.catalog, dataset_.entry.id);
  } catch (const std::exception&) {
    return;  // It holds no name, and `vacuum` removes it.
  }
}

CommitRecord Transaction::NextRecord(Action action) const {
  return {.dataset_id = dataset_.entry.id,
          .dataset = dataset_.name(),
          .kind = std::string(Spelling(dataset_.entry.dataset_kind)),
          .action = action,
          .author = session_.principal.name,
          .committed_at = std::max(session_.workspace.clock(),
                                   Instant{dataset_.record.committed_at.micros + 1}),
          .standing = dataset_.standing()};
}

bool Transaction::Commit(CommitRecord record) {
  return Commit(std::move(record), dataset_.layout, FilesOf(dataset_.table, dataset_.snapshot));
}

bool Transaction::Commit(CommitRecord record, const Layout& layout, const RowFiles& files) {
  Standing& standing = record.standing;
  if (layout.structure != dataset_.structure()) {
    standing.structure_version = standing.structure_version.Next();
    FitPolicies(layout.structure.columns);
  }
  standing.rows = CountRows(files);
  standing.refresh = layout.structure.refresh;
  delta::Commit commit = Describe(record, layout);
  SetFileActions(dataset_.snapshot, files, commit);
  if (dataset_.HasStructure() && record.action != Action::kTrash) {
    delta::CheckWritable(dataset_.snapshot, commit.changes_data && !commit.removed.empty());
  }
  const std::string id =
      record.changesets.empty() ? commit.info["txnId"].text() : record.changesets.front().id;
  if (!is_dry_run() && IsFence(dataset_.record) && !IsFence(record))
    AwaitErasure(session_.workspace, dataset_.entry);
  if (!is_dry_run()) drafts_->WriteVectors(commit.added);
  if (!is_dry_run() && !Land(commit, id)) return false;
  delta::Apply(commit, dataset_.snapshot);
  dataset_.layout = layout;
  dataset_.record = std::move(record);
  if (is_dry_run()) return true;
  if (IsNew() && !activation_deferred_ && !Activate()) return false;
  AfterLanding([&] { CatchUp(session_.workspace, dataset_.entry); });
  AfterLanding([&] {
    OpenDatasets* const known = session_.workspace.open_datasets;
    if (known != nullptr) known->Remember(dataset_);
    const DueCheckpoint due{dataset_.table, dataset_.snapshot.version};
    if (!delta::IsCheckpointDue(due.table, due.version)) return;
    if (known == nullptr || !known->Defer(due)) due.Write();
  });
  return true;
}

void Transaction::FitPolicies(const Columns& columns) const {
  catalog::Catalog& catalog = session_.workspace.catalog;
  if (!dataset_.HasStructure() || access::PoliciesOn(catalog, dataset_.entry.id).empty()) return;
  access::CheckFiltersFit(catalog, dataset_.entry, columns, *session_.runner);
  if (!is_dry_run()) access::NarrowPolicies(catalog, dataset_.entry, columns);
}

delta::Commit Transaction::Describe(const CommitRecord& record, const Layout& layout) const {
  const int64_t milliseconds = FloorDivide(record.committed_at.micros, 1000);
  delta::Commit commit{
      .info = Json::Object({{"timestamp", milliseconds},
                            {"operation", DeltaOperation(record.action)},
                            {"operationParameters", Json::Object()},
                            {"userName", record.author},
                            {"isBlindAppend", false},
                            {"engineInfo", "varve"},
                            {"txnId", NewUuid(session_.workspace.random)},
                            {"varve", RecordToJson(record)}}),
      .changes_data = record.action != Action::kOptimize,
  };
  if (record.makes_version) commit.transactions["varve.version"] = record.standing.version.value;
  if (!dataset_.HasStructure()) {
    commit.protocol.emplace();
    commit.metadata = {.id = dataset_.entry.id,
                       .name = dataset_.name(),
                       .configuration = delta::KeepHistoryProperties(),
                       .created_ms = milliseconds};
  } else if (layout != dataset_.layout) {
    commit.metadata = dataset_.snapshot.metadata;
  }
  if (commit.metadata) StoreLayout(layout, *commit.metadata);
  if (layout.structure.deletion_vectors) {
    const delta::Protocol needed = delta::WithDeletionVectors(dataset_.snapshot.protocol);
    if (needed != dataset_.snapshot.protocol) commit.protocol = needed;
  }
  return commit;
}

bool Transaction::Land(const delta::Commit& commit, const std::string& id) {
  Workspace& workspace = session_.workspace;
  if (workspace.clock().micros - began_.micros > kLongestWriteMicros) {
    throw Refusal("write_too_slow",
                  fmt::format("The write to {} took over 12 hours, so its files may have been "
                              "cleaned up. Nothing was written.",
                              dataset_.name()),
                  "Split it into smaller loads.");
  }
  StopIfCancelled(session_);
  // Trashing changes the catalog and then commits, so a write either sees it here or loses to it.
  const auto entry = catalog::FindById(workspace.catalog, dataset_.entry.id);
  if (!entry || entry->state != dataset_.entry.state ||
      entry->generation != dataset_.entry.generation)
    return false;
  RequireLogEnd(workspace, dataset_);

  const delta::CommitOutcome outcome =
      delta::WriteCommit(dataset_.table, dataset_.snapshot.version.Next(), commit);
  if (outcome == delta::CommitOutcome::kLost) return false;
  drafts_->Keep(commit.added);
  if (outcome == delta::CommitOutcome::kUnknown) throw OutcomeUnknown(dataset_, id);
  try {
    return IsNew() || OutlivesErasure(workspace, dataset_, commit);
  } catch (const std::exception&) {
    throw OutcomeUnknown(dataset_, id);
  }
}

bool Transaction::Activate() {
  if (is_dry_run()) return true;
  try {
    if (!catalog::Activate(session_.workspace.catalog, dataset_.entry)) return false;
  } catch (const Error&) {
    may_have_landed_ = true;
    const std::vector<Changeset>& loads = dataset_.record.changesets;
    throw OutcomeUnknown(dataset_, loads.empty() ? dataset_.entry.id : loads.front().id);
  }
  dataset_.entry.state = catalog::State::kLive;
  return true;
}

bool Transaction::Rebase() {
  if (IsNew()) return false;
  const auto entry = catalog::FindById(session_.workspace.catalog, dataset_.entry.id);
  if (!entry || entry->state != catalog::State::kLive) return false;
  Dataset newer = Open(session_.workspace, *entry);
  if (newer.layout != dataset_.layout || newer.entry.generation != dataset_.entry.generation)
    return false;
  dataset_ = std::move(newer);
  return true;
}

void StopIfCancelled(const Session& session) {
  if (!session.job_id.empty() && session.watch.abandoned()) throw jobs::Cancelled();
}

void AfterLanding(const std::function<void()>& chore) {
  try {
    chore();
  } catch (const std::exception&) {
    return;
  }
}

void BackOff(Workspace& workspace, int lost_races) {
  if (lost_races >= kMostLostRaces) {
    throw Refusal(
        "busy",
        fmt::format("Other writers got there first {} times. Nothing was written.", kMostLostRaces),
        "Try again when the dataset is quieter.");
  }
  usleep(workspace.random() % (2'000 * std::min(lost_races, 25)));
}

bool MayHaveLostItsTable(Workspace& workspace, const Error& failure, Instant began) {
  const bool misses_a_file = failure.code == "damaged_table" || failure.code == "io_failed" ||
                             failure.code == "query_failed" || failure.code == "unknown_version" ||
                             failure.code == "storage_failed" || failure.code == "internal";
  std::optional<int64_t> erased_at;
  AfterLanding([&] {
    if (misses_a_file)
      erased_at = FindFact(workspace.catalog, catalog::Fact::kErasedAt).and_then(ParseInt);
  });
  return erased_at && *erased_at + kClockSlackMicros >= began.micros;
}

void CheckVersion(const Dataset& dataset, std::optional<Version> expected) {
  if (!expected || *expected == dataset.standing().version) return;
  throw Refusal("version_moved",
                fmt::format("{} is at version {}, not {}. Nothing was written.", dataset.name(),
                            dataset.standing().version, *expected),
                fmt::format("See what changed with `varve history {}`, then try again with "
                            "--if-version {}.",
                            dataset.name(), dataset.standing().version));
}

}  // namespace varve::datasets
