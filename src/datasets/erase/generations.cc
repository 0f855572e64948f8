#include "datasets/erase/generations.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/facts.h"
#include "datasets/objects/blobs.h"
#include "datasets/open_datasets.h"
#include "delta/log.h"
#include "delta/log_files.h"
#include "delta/paths.h"

namespace varve::datasets {
namespace {

constexpr int kRemovalAttempts = 5;

std::optional<CommitRecord> RecordAt(const delta::Table& table, LogVersion version) {
  return delta::ReadCommit(table, version).transform([](const delta::Commit& commit) {
    const Json& ours = commit.info["varve"];
    return ours.is_null() ? CommitRecord{.action = Action::kExternal} : RecordFromJson(ours);
  });
}

bool HasCommit(const delta::Table& table, LogVersion version) {
  return table.storage->Exists(delta::CommitKey(table, version));
}

// NextTableOf, for one who has no entry.
delta::Table TableAfter(delta::Table table) {
  const size_t dot = table.folder.rfind('.');
  const std::optional<int64_t> generation =
      dot == std::string::npos ? std::nullopt : ParseInt(table.folder.substr(dot + 1));
  if (generation) table.folder.resize(dot);
  table.folder += fmt::format(".{}", generation.value_or(0) + 1);
  return table;
}

// A load stores its blobs before it commits. But until the switch, each must start over anyway.
void RemoveUnnamedBlobs(Workspace& workspace, const catalog::Entry& entry) {
  const delta::Table next = NextTableOf(workspace, entry);
  std::set<std::string> hashes;
  for (const storage::Object& file : workspace.storage.ListAll(next.folder)) {
    if (file.name.ends_with(".parquet") && !file.name.starts_with("_delta_log/"))
      CollectHashes(next, {.path = delta::PercentEncode(file.name)}, hashes);
  }
  for (const storage::Object& blob : workspace.storage.List(BlobFolder(entry))) {
    if (!hashes.contains(blob.name)) workspace.storage.Remove(BlobFolder(entry) + "/" + blob.name);
  }
}

void RemoveTable(Workspace& workspace, const delta::Table& table) {
  if (workspace.open_datasets != nullptr) workspace.open_datasets->Forget(table.folder);
  // It goes first, so that a writer who finds it knows that all of the log was there.
  workspace.storage.Remove(delta::CommitKey(table, {0}));
  for (int attempt = 1;; ++attempt) {
    try {
      return workspace.storage.RemoveFolder(table.folder);
    } catch (const Error&) {
      // A writer that has yet to notice the switch may have just put a draft there.
      if (attempt == kRemovalAttempts) throw;
    }
  }
}

}  // namespace

void MakeFence(CommitRecord& record) {
  record.action = Action::kOptimize;
  record.erased = 1;
}

bool IsFence(const CommitRecord& record) {
  return record.action == Action::kOptimize && record.erased > 0;
}

std::unique_ptr<catalog::Lock> TakeErasureLock(Workspace& workspace, const catalog::Entry& entry,
                                               catalog::Lock::Wait wait) {
  return workspace.catalog.TakeLock("erase-" + entry.id, wait);
}

delta::Table NextTableOf(Workspace& workspace, catalog::Entry entry) {
  ++entry.generation;
  return TableOf(workspace, entry);
}

bool WasSwitchedTo(Workspace& workspace, const catalog::Entry& entry, const delta::Table& later) {
  int64_t erasures = 0;
  for (LogVersion at{0}; const auto record = RecordAt(later, at); at = at.Next()) {
    if (record->action == Action::kErase && ++erasures > entry.generation)
      return !RecordAt(TableOf(workspace, entry), at).transform(IsFence).value_or(false);
  }
  return false;
}

void SwitchTables(Workspace& workspace, const catalog::Entry& entry,
                  std::span<const LoggedRecord> records) {
  const LoggedRecord& erasure = records.back();
  if (CatchUp(workspace, entry).log_version != erasure.log_version) {
    throw Refusal("conflict",
                  fmt::format("Another engine wrote to {} as it was being erased from. Its rows "
                              "are as they were.",
                              entry.name),
                  "Stop that writer, and erase again.");
  }
  if (entry.HoldsFiles()) RemoveUnnamedBlobs(workspace, entry);
  catalog::Catalog& catalog = workspace.catalog;
  catalog.Transact([&] {
    catalog.Run("UPDATE names SET generation = $2 WHERE id = $1", {entry.id, entry.generation + 1});
    for (const auto& [log_version, record] : records) {
      catalog.Run("UPDATE commits SET record = $3 WHERE dataset_id = $1 AND log_version = $2",
                  {entry.id, log_version.value, RecordToJson(record).Dump()});
    }
    const catalog::Mark mark{kErasureMark, ""};
    catalog::CacheCommit(catalog, entry.id, {.log_version = erasure.log_version}, {&mark, 1});
    SetFact(catalog, catalog::Fact::kErasedAt, std::to_string(workspace.clock().micros));
  });
}

void SettleErasure(Workspace& workspace, const catalog::Entry& entry) {
  const auto current = catalog::FindById(workspace.catalog, entry.id);
  if (current && current->generation != entry.generation) return;
  const delta::Table next = NextTableOf(workspace, entry);
  if (current && WasSwitchedTo(workspace, entry, next)) {
    throw Refusal("older_catalog",
                  fmt::format("The catalog is from before an erasure that moved {} to {}.",
                              entry.name, workspace.storage.Locate(next.folder)),
                  "Run `varve recover`. If both tables have been written to since, copy that one "
                  "with `varve adopt NEW_NAME LOCATION`, and delete its folder.");
  }
  const LoggedRecord newest = current ? CatchUp(workspace, entry) : LoggedRecord();
  const auto last = IsFence(newest.record) ? RecordAt(next, newest.log_version) : std::nullopt;
  if (!last || last->action != Action::kErase) return RemoveTable(workspace, next);
  if (!HasCommit(next, {0})) {
    // Its removal was cut short. But if the old log has no start either, it may be all there is.
    if (HasCommit(TableOf(workspace, entry), {0})) return RemoveTable(workspace, next);
    throw Refusal(
        "damaged_table",
        fmt::format("{}'s log lacks commit 0, so its erasure cannot be settled.", entry.name),
        "Put back its _delta_log folder from a backup.");
  }
  std::vector<LoggedRecord> records;
  for (LogVersion version{0}; version <= newest.log_version; version = version.Next())
    records.push_back({version, RecordAt(next, version).value()});
  SwitchTables(workspace, entry, records);
}

void AwaitErasure(Workspace& workspace, const catalog::Entry& entry) {
  const auto lock = TakeErasureLock(workspace, entry, catalog::Lock::Wait::kYes);
  SettleErasure(workspace, entry);
}

bool OutlivesErasure(Workspace& workspace, const Dataset& before, const delta::Commit& commit) {
  std::optional<catalog::Entry> entry;
  try {
    entry = catalog::FindById(workspace.catalog, before.entry.id);
  } catch (const std::exception&) {
    if (workspace.storage.Exists(delta::CommitKey(before.table, {0}))) return true;
    throw;
  }
  if (!entry || entry->generation == before.entry.generation) return true;
  const auto copy = delta::ReadCommit(TableOf(workspace, *entry), before.snapshot.version.Next());
  if (copy && copy->info["txnId"] == commit.info["txnId"]) return true;
  RemoveTable(workspace, before.table);
  return false;
}

bool IsRemoved(const delta::Table& table, LogVersion known) {
  // Only a whole log is ever copied. Tables go oldest first, so the next keeps its commit 0 for as
  // long as any of this one is left.
  if (!HasCommit(table, {0}) && HasCommit(TableAfter(table), {0})) return true;
  return !HasCommit(table, known) && !HasCommit(table, known.Next());
}

std::vector<delta::Table> EarlierTablesOf(Workspace& workspace, catalog::Entry entry) {
  std::vector<delta::Table> tables(entry.generation);
  while (entry.generation-- > 0) tables[entry.generation] = TableOf(workspace, entry);
  return tables;
}

void RemoveEarlierTables(Workspace& workspace, const catalog::Entry& entry) {
  for (const delta::Table& table : EarlierTablesOf(workspace, entry)) RemoveTable(workspace, table);
}

}  // namespace varve::datasets
