#include "datasets/erase/rebuild.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/calendar.h"
#include "base/pipeline.h"
#include "datasets/erase/generations.h"
#include "datasets/history/changes.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "delta/log.h"
#include "delta/log_files.h"
#include "delta/paths.h"
#include "delta/statistics_json.h"

namespace varve::datasets {
namespace {

// The latest position stays whole, since the next sync starts from it.
CommitRecord Redacted(const Choice& choice, CommitRecord record) {
  const Telltales& telltales = choice.telltales();
  for (Changeset& changeset : record.changesets) {
    for (SourceFile& file : changeset.files) {
      if (!telltales.AreIn(file.name)) continue;
      file.name = file.stamp.empty() ? std::string(kErasedText)
                                     : ErasedFileName(choice.dataset().entry.id, file.name);
    }
  }
  Json& position = record.standing.position;
  if (position != choice.dataset().standing().position) position = telltales.Redacted(position);
  return record;
}

// So do the values that the latest structure allows.
Layout Redacted(const Choice& choice, Layout layout) {
  const auto is_still_allowed = [&](const Json& value) {
    return std::ranges::any_of(choice.dataset().structure().checks, [&](const RowCheck& check) {
      return std::ranges::contains(check.values, value);
    });
  };
  for (RowCheck& check : layout.structure.checks) {
    if (Named(layout.structure.columns, check.columns.front())->type != Type::kText) continue;
    for (Json& value : check.values) {
      if (choice.telltales().Find(value.text()) != nullptr && !is_still_allowed(value))
        value = kErasedText;
    }
  }
  return layout;
}

// A file that no kept version reads is still named in the log, but with no values.
delta::DataFile WithoutBounds(delta::DataFile file) {
  const std::optional<int64_t> rows = delta::RecordsOf(file);
  file.stats = rows ? Json::Object({{"numRecords", *rows}}).Dump() : "";
  return file;
}

// Other engines write down the conditions of their statements.
Json InfoFor(Workspace& workspace, const Json& old, const CommitRecord& record) {
  Json info = old;
  if (record.action == Action::kExternal) {
    info = Json::Object({{"timestamp", FloorDivide(record.committed_at.micros, 1000)},
                         {"operationParameters", Json::Object()},
                         {"txnId", NewUuid(workspace.random)}});
    for (const char* field : {"operation", "userName", "engineInfo"}) {
      if (!old[field].is_null()) info.Set(field, old[field]);
    }
  }
  info.Set("varve", RecordToJson(record));
  return info;
}

int64_t CountLiveChosen(const Choice& choice, const delta::DataFile& file) {
  const StoredFile* stored = choice.Find(file);
  if (stored == nullptr || stored->chosen.empty() || !choice.IsNeeded(file)) return 0;
  const std::vector<int64_t> deleted = delta::ReadDeletedRows(choice.dataset().table, file);
  return std::ranges::count_if(
      stored->chosen, [&](int64_t row) { return !std::ranges::binary_search(deleted, row); });
}

bool HasStrayFiles(Workspace& workspace, const Choice& choice) {
  const std::string& folder = choice.dataset().table.folder;
  return std::ranges::any_of(workspace.storage.ListAll(folder), [&](const storage::Object& file) {
    const bool holds_rows = file.name.ends_with(".parquet") && !file.name.starts_with("_delta_log");
    return file.name.contains(".draft-") ||
           (holds_rows && !choice.files().contains(folder + "/" + file.name));
  });
}

}  // namespace

Forecast Foresee(Workspace& workspace, const Choice& choice) {
  const Dataset& dataset = choice.dataset();
  const std::set<Version> expired = ExpiredVersions(workspace, dataset.entry);
  Forecast forecast{.rows = choice.CountDistinct(),
                    .has_leftovers = HasStrayFiles(workspace, choice)};
  std::map<std::string, int64_t> live;  // By identity.
  const auto count = [&](const Dataset& after, const delta::Commit& commit) {
    for (const delta::DataFile& file : commit.removed) {
      if (const auto node = live.extract(file.Identity())) forecast.latest -= node.mapped();
    }
    for (const delta::DataFile& file : commit.added) {
      const auto [entry, is_new] = live.emplace(file.Identity(), CountLiveChosen(choice, file));
      if (is_new) forecast.latest += entry->second;
      forecast.has_leftovers |=
          choice.Find(file) == nullptr && WithoutBounds(file).stats != file.stats;
    }
    forecast.rows = std::max(forecast.rows, forecast.latest);
    const CommitRecord& record = after.record;
    if (record.makes_version && forecast.latest > 0 && !expired.contains(record.standing.version))
      ++forecast.versions;
    forecast.has_leftovers |= RecordToJson(Redacted(choice, record)) != RecordToJson(record) ||
                              (commit.metadata && Redacted(choice, after.layout) != after.layout) ||
                              choice.telltales().AreIn(commit.info["operationParameters"].Dump());
  };
  WalkLog(workspace, Unborn(dataset), dataset.snapshot.version, count);
  return forecast;
}

Rebuild::Rebuild(Workspace& workspace, const Choice& choice)
    : workspace_(workspace),
      choice_(choice),
      table_(NextTableOf(workspace, choice.dataset().entry)),
      drafts_(workspace, table_),
      expired_(ExpiredVersions(workspace, choice.dataset().entry)),
      copied_(Unborn(choice.dataset())) {
  for (const delta::Checkpoint& checkpoint : delta::ListLog(copied_.table).checkpoints)
    checkpoints_.insert(checkpoint.version);
}

void Rebuild::CopyUpTo(LogVersion last) {
  CopyFiles();
  WalkLog(workspace_, copied_, last, [&](const Dataset& after, const delta::Commit& commit) {
    CopyCommit(after, commit);
    if (after.snapshot.version == last) copied_ = after;
  });
}

const std::vector<LoggedRecord>& Rebuild::Finish(int64_t rows) {
  const Dataset& fenced = choice_.dataset();
  Invariant(IsFence(fenced.record) && snapshot_.version.Next() == fenced.snapshot.version,
            "an erasure ends at its fence");
  CommitRecord record = fenced.record;
  record.action = Action::kErase;
  record.erased = rows;
  record.standing.rows = rows_;
  delta::Commit commit = delta::ReadCommit(fenced.table, fenced.snapshot.version).value();
  commit.info.Set("operation", "ERASE");
  Write(record, std::move(commit));
  changed_records_.push_back({snapshot_.version, std::move(record)});
  return changed_records_;
}

void Rebuild::CopyFiles() {
  std::vector<std::pair<const StoredFile*, std::optional<delta::DataFile>*>> due;
  for (const auto& [key, stored] : choice_.files()) {
    if (const auto [copy, is_new] = copies_.try_emplace(key); is_new)
      due.emplace_back(&stored, &copy->second);
  }
  ForEachInParallel(due.size(), [&](size_t i) { *due[i].second = CopyFile(*due[i].first); });
  for (const auto& [stored, copy] : due) {
    if (*copy) drafts_.Keep({&**copy, 1});
  }
}

std::optional<delta::DataFile> Rebuild::CopyFile(const StoredFile& stored) {
  const auto& [old_table, old_file, rows] = stored.whole;
  const std::string key = delta::StorageKey(old_table, old_file);
  if (stored.chosen.empty()) {
    if (const std::optional<std::string> bytes = workspace_.storage.Read(key)) {
      const std::string name = key.substr(old_table.folder.size() + 1);
      workspace_.storage.Put(delta::KeyOf(table_, name), *bytes);
      delta::DataFile copy = old_file;
      copy.path = delta::PercentEncode(name);
      return copy;
    }
  }
  if (std::ssize(stored.chosen) == rows) return std::nullopt;
  // Written again, a damaged file would get a sound checksum.
  if (const std::optional<std::string> damage = delta::FindDamage(old_table, old_file)) {
    throw Refusal("damaged_table", *damage + " Nothing was erased.",
                  "Put back that file from a backup, or give up the versions that need it.");
  }
  const Columns columns = stored.layout->Stored();
  std::vector<Batch> kept;
  stored.Scan(columns, [&](const Batch& batch, auto, std::span<const uint32_t> others) {
    if (!others.empty()) kept.push_back(TakeRows(batch, others));
  });
  return drafts_.Write(columns, stored.layout->structure, kept).file;
}

std::optional<RowFile> Rebuild::Counterpart(const delta::DataFile& file) const {
  const StoredFile* stored = choice_.Find(file);
  const delta::Table& old_table = copied_.table;
  if (stored == nullptr) {
    delta::DataFile bare = WithoutBounds(file);
    bare.path = delta::PercentEncode(
        delta::StorageKey(old_table, file).substr(old_table.folder.size() + 1));
    if (bare.stats.empty()) return std::nullopt;  // Its rows could never be counted again.
    return RowFile{table_, bare, delta::CountRows(table_, bare)};
  }
  std::optional<delta::DataFile> copy = copies_.at(delta::StorageKey(old_table, file));
  if (!copy) return std::nullopt;
  const std::vector<uint32_t>& chosen = stored->chosen;
  if (file.deletion_vector && !choice_.IsNeeded(file)) {
    // It may have been vacuumed away, and nothing will read it.
    delta::DeletionVector vector = *file.deletion_vector;
    vector.cardinality = std::min(vector.cardinality, stored->whole.rows - std::ssize(chosen));
    copy->deletion_vector = std::move(vector);
  } else {
    std::vector<int64_t> deleted;
    for (const int64_t row : delta::ReadDeletedRows(old_table, file)) {
      const auto next = std::ranges::lower_bound(chosen, row);
      if (next == chosen.end() || *next != row) deleted.push_back(row - (next - chosen.begin()));
    }
    if (!deleted.empty()) copy = delta::WithDeletedRows(table_, *copy, deleted);
  }
  return RowFile{table_, *copy, delta::CountRows(table_, *copy)};
}

// Makes the counts add up as if the rows had never been there.
void Rebuild::Recount(const Dataset& after, const delta::Commit& commit, const Sides& sides,
                      CommitRecord& record) {
  const int64_t gone = record.standing.rows - rows_;
  const int64_t fewer = gone - std::exchange(rows_gone_, gone);
  record.standing.rows = rows_;
  const Version version = record.standing.version;
  const bool is_kept = !expired_.contains(version);
  if (record.makes_version && is_kept) record.erased += gone;
  if (gone == 0 && fewer == 0) return;
  if (record.changesets.empty()) {
    if (fewer == 0) return;
    record.changesets.push_back({.id = NewUuid(workspace_.random), .mode = "erase"});
  }
  Counts& counts = record.changesets.front().counts;
  const Columns columns = after.layout.Stored();
  const Columns key = Pick(columns, after.structure().key);
  if (counts.updated > 0 && !key.empty() && !commit.metadata && is_kept &&
      !expired_.contains({version.value - 1})) {
    const Counts found = CountMatches(sides, MatchStates(sides, key, columns, workspace_.random()));
    counts = {found.added, found.updated, counts.unchanged, found.removed};
  } else {
    const int64_t growth = counts.added - counts.removed - fewer;
    counts.added = std::max({counts.added - std::max<int64_t>(fewer, 0), growth, int64_t{0}});
    counts.removed = counts.added - growth;
  }
  counts.updated = std::min(counts.updated, std::max<int64_t>(rows_ - counts.added, 0));
  counts.unchanged =
      std::min(counts.unchanged, std::max<int64_t>(rows_ - counts.added - counts.updated, 0));
}

void Rebuild::CopyCommit(const Dataset& after, const delta::Commit& commit) {
  std::map<std::string, RowFile> removed;  // By the new file's identity.
  for (const delta::DataFile& file : commit.removed) {
    const auto node = live_.extract(file.Identity());
    if (!node) continue;
    rows_ -= node.mapped().rows;
    removed.emplace(node.mapped().file.Identity(), node.mapped());
  }
  delta::Commit copy = commit;
  copy.added.clear();
  copy.removed.clear();
  std::vector<RowFile*> added;
  for (const delta::DataFile& file : commit.added) {
    std::optional<RowFile> counterpart = Counterpart(file);
    if (!counterpart || live_.contains(file.Identity())) continue;
    RowFile& live = live_[file.Identity()] = *std::move(counterpart);
    rows_ += live.rows;
    // A deletion vector that hid only chosen rows leaves the file as it was.
    if (removed.erase(live.file.Identity()) > 0) continue;
    added.push_back(&live);
    copy.added.push_back(live.file);
  }
  drafts_.WriteVectors(copy.added);
  drafts_.Keep(copy.added);
  RowFiles incoming;
  for (size_t i = 0; i < added.size(); ++i) {
    added[i]->file = copy.added[i];
    incoming.push_back(*added[i]);
  }
  RowFiles outgoing;
  for (const auto& [identity, file] : removed) {
    outgoing.push_back(file);
    copy.removed.push_back(file.file);
  }

  if (copy.metadata) {
    const Layout layout = Redacted(choice_, after.layout);
    if (layout != after.layout) StoreLayout(layout, *copy.metadata);
  }
  CommitRecord record = Redacted(choice_, after.record);
  if (IsFence(record)) record.erased = 0;  // Of an erasure that never landed.
  Recount(after, commit, Sides(std::move(outgoing), incoming), record);
  Write(record, std::move(copy));
  if (checkpoints_.contains(snapshot_.version)) delta::WriteCheckpoint(table_, snapshot_);
  if (RecordToJson(record) != RecordToJson(after.record))
    changed_records_.push_back({snapshot_.version, std::move(record)});
}

void Rebuild::Write(const CommitRecord& record, delta::Commit commit) {
  commit.info = InfoFor(workspace_, commit.info, record);
  if (delta::WriteCommit(table_, snapshot_.version.Next(), commit) !=
      delta::CommitOutcome::kLanded) {
    throw MachineFailure("io_failed",
                         fmt::format("Could not write the new log of {}.", record.dataset),
                         "Run the same erasure again.");
  }
  delta::Apply(commit, snapshot_);
}

}  // namespace varve::datasets
