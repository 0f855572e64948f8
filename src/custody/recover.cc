#include "custody/recover.h"

#include <fmt/format.h>

#include "base/calendar.h"
#include "base/file.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "catalog/facts.h"
#include "catalog/soundness.h"
#include "custody/hold.h"
#include "custody/stored_tables.h"
#include "datasets/erase/generations.h"
#include "datasets/history/catch_up.h"
#include "datasets/structure/relationships.h"
#include "datasets/upkeep/trash.h"
#include "delta/log_files.h"

namespace varve::custody {
namespace {

namespace fs = std::filesystem;

using catalog::DatasetKind;
using catalog::Entry;
using catalog::State;
using datasets::Action;

// Gives the catalog's new name, if there was one. Its journal goes first, under the name by which
// SQLite finds it, so that a new catalog never meets it.
std::optional<std::string> SetAside(const fs::path& file) {
  std::string aside = fmt::format("{}.damaged-{}", file.string(), SystemTime().micros);
  const bool was_there = fs::exists(file);
  for (const char* suffix : {"-shm", "-wal", ""}) {
    if (fs::exists(file.string() + suffix)) fs::rename(file.string() + suffix, aside + suffix);
  }
  if (!was_there) return std::nullopt;
  SyncFolder(file.parent_path());
  return aside;
}

// Or the tables of one workspace would join the catalog of another.
void CheckNotAnothers(Opened& opened) {
  const std::optional<std::string> stored = opened.storage->Read("workspace.id");
  const std::optional<std::string> known = FindFact(opened.catalog, catalog::Fact::kWorkspaceId);
  if (!stored || !known || Trim(*stored) == *known) return;
  throw Refusal("wrong_storage",
                fmt::format("The catalog is not for the tables at {}.", opened.storage->Locate("")),
                "Set `catalog` to that workspace's own, or to an empty database.");
}

// Only a dataset that has its name is written to a second time, unless it is being adopted. An
// adoption dates its commits as the original does, so it is the log's files that tell its age.
bool MayBeUnderWay(datasets::Workspace& workspace, const StoredTable& table) {
  constexpr int64_t kQuietMicros = 600 * kMicrosPerSecond;
  if (table.records.size() > 1 && table.newest.action != Action::kAdopt) return false;
  const auto commits = delta::ListLog({&workspace.storage, table.folder}).commits;
  return commits.empty() ||
         workspace.clock().micros - commits.rbegin()->second.micros < kQuietMicros;
}

class Recovery {
 public:
  Recovery(datasets::Workspace& workspace, Recovered& result)
      : workspace_(workspace), catalog_(workspace.catalog), result_(result) {}

  void Run() {
    ForEachStoredTable(workspace_, std::bind_front(&Recovery::Review, this));
    for (auto& [name, rivals] : unknown_) {
      std::ranges::sort(rivals, std::greater(),
                        [](const StoredTable& table) { return table.newest.committed_at; });
      for (const StoredTable& table : rivals) {
        Guarded(table, [&] { Add(table, &table == &rivals.front()); });
      }
    }
    for (const Entry& entry : ListEntries(catalog_, State::kLive)) RelinkRelationships(entry);
    if (result_.datasets.empty()) return;
    std::ranges::sort(result_.datasets, {}, &RecoveredDataset::name);
    Audit(catalog_, NewUuid(workspace_.random), "workspace.recover",
          Json::Object({{"datasets", result_.datasets.size()}}));
  }

 private:
  void Leave(const StoredTable& table, std::string reason) {
    result_.left.push_back(
        {table.entry.name.ToString(), workspace_.storage.Locate(table.folder), std::move(reason)});
  }

  void Guarded(const StoredTable& table, const std::function<void()>& work) {
    std::string damage = table.damage;
    try {
      if (damage.empty()) return work();
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      damage = error.message;
    }
    Leave(table, damage + " Put its files back from a backup, and recover again.");
  }

  void Review(StoredTable table) {
    const std::optional<Entry> known = FindById(catalog_, table.entry.id);
    if (known && (known->state == State::kLive || known->state == State::kTrashed)) {
      return Guarded(table, [&] {
        Mend(known->state == State::kTrashed ? Reprieve(*known, table) : *known, table);
      });
    }
    // A catalog that was copied during a creation would have `vacuum` remove the dataset.
    if (known && known->state == State::kPurging) return;
    if (known && MayBeUnderWay(workspace_, table)) {
      return Leave(table,
                   "It may still be being created. If it is not, recover again in ten minutes.");
    }
    table.records = {};
    unknown_[table.entry.name].push_back(std::move(table));
  }

  // A catalog from a backup may have in its trash what was brought back since, and would purge it.
  Entry Reprieve(Entry entry, const StoredTable& table) {
    const auto cached = NewestCommit(catalog_, entry.id);
    const bool has_moved_on = cached && cached->log_version.value + 1 < std::ssize(table.records);
    if (has_moved_on && table.newest.action != Action::kTrash) {
      if (!MoveEntry(catalog_, entry, State::kLive)) return entry;
      entry.state = State::kLive;
      Report(Open(workspace_, entry));
      return entry;
    }
    const Instant later{workspace_.clock().micros + datasets::kDefaultTrashDays * kMicrosPerDay};
    if (entry.purge_at <= workspace_.clock() &&
        MoveEntry(catalog_, entry, State::kTrashed, later)) {
      result_.notes.push_back(fmt::format(
          "{0} was due to be purged, and may have been brought back. It stays in the trash for "
          "another {1} days.",
          entry.name, datasets::kDefaultTrashDays));
    }
    return entry;
  }

  bool HasLog(const Entry& entry) const {
    return delta::ListLog(TableOf(workspace_, entry)).Newest().has_value();
  }

  // Commits that landed after the log was read are not judged.
  bool IsCachedRightly(const Entry& entry, const StoredTable& table) const {
    const auto newest = NewestCommit(catalog_, entry.id);
    const int64_t count =
        std::min<int64_t>(newest ? newest->log_version.value + 1 : 0, std::ssize(table.records));
    for (int64_t at = 0; at < count; ++at) {
      const auto cached = FindCommit(catalog_, entry.id, {at});
      if (!cached) return false;
      try {
        const Json record = RecordToJson(datasets::Decode(*cached).record);
        if (table.records[at] && record != RecordToJson(*table.records[at])) return false;
      } catch (const Error&) {
        return false;
      }
    }
    return true;
  }

  // An erasure keeps the number and the time of each commit.
  bool HasAllOf(const Entry& entry, const StoredTable& table) const {
    const auto [at, newest] = datasets::CatchUp(workspace_, entry);
    return at.value >= 0 && at.value < std::ssize(table.records) && table.records[at.value] &&
           table.records[at.value]->committed_at == newest.committed_at;
  }

  void Mend(Entry entry, const StoredTable& table) {
    if (entry.generation == table.entry.generation) {
      if (IsCachedRightly(entry, table)) {
        Open(workspace_, entry);  // It refuses a log that has lost its end.
        return;
      }
    } else if (HasLog(entry)) {
      // If not, an erasure is under way or was given up.
      if (!WasSwitchedTo(workspace_, entry, TableOf(workspace_, table.entry))) return;
      if (!HasAllOf(entry, table)) {
        return Leave(table,
                     "It is from after an erasure, but the table from before has been written to "
                     "since. `varve adopt NEW_NAME LOCATION` copies this one under another name.");
      }
    }
    catalog_.Transact([&] {
      if (std::exchange(entry.generation, table.entry.generation) != table.entry.generation) {
        catalog_.Run("UPDATE names SET generation = $2 WHERE id = $1",
                     {entry.id, entry.generation});
      }
      catalog_.Run("DELETE FROM commit_marks WHERE dataset_id = $1", {entry.id});
      catalog_.Run("DELETE FROM commits WHERE dataset_id = $1", {entry.id});
    });
    Report(Open(workspace_, entry));
  }

  void Add(const StoredTable& table, bool is_last_written) {
    Entry entry = table.entry;
    entry.owner = access::FolderOwner().name;
    entry.is_private = true;
    if (!HasLog(entry)) return;  // It has just been purged.
    if (!is_last_written || !TakeName(entry)) {
      return Leave(table, fmt::format("Something else is called {}. `varve adopt NEW_NAME "
                                      "LOCATION` copies this table under another name.",
                                      entry.name));
    }
    entry.state = State::kLive;
    try {
      const datasets::Dataset dataset = Open(workspace_, entry);
      Report(dataset);
      NoteLosses(dataset);
    } catch (const Error& error) {
      if (error.blame != Blame::kMachine) RemoveEntry(catalog_, entry.id);
      throw;
    }
  }

  // In one step, since `vacuum` removes the table of an entry that is left being created.
  bool TakeName(const Entry& entry) {
    bool is_taken = false;
    catalog_.Establish();
    catalog_.Transact([&] {
      if (FindByName(catalog_, entry.name.ToString())) return;
      RemoveEntry(catalog_, entry.id);  // With any grant that has outlived it.
      AddEntry(catalog_, entry);
      is_taken = Activate(catalog_, entry);
    });
    return is_taken;
  }

  void Report(const datasets::Dataset& dataset) {
    const datasets::Standing& standing = dataset.standing();
    result_.datasets.push_back({dataset.name(), dataset.entry.dataset_kind, standing.version,
                                standing.structure_version, standing.rows});
  }

  void NoteLosses(const datasets::Dataset& dataset) {
    std::vector<std::string>& notes = result_.notes;
    if (!std::exchange(has_added_, true)) {
      notes.emplace_back(
          "Each dataset that was added is private: only admins see it until it is shared or moved. "
          "Its grants, policies, collection, description, tags and webhooks, and the views and "
          "metrics on it, were only in the catalog. Set its policies before you share it.");
    }
    const std::string& name = dataset.name();
    const DatasetKind kind = dataset.entry.dataset_kind;
    if (dataset.entry.IsDerived()) {
      notes.push_back(fmt::format(
          "The query of {0} is lost, so its rows stay as they are until `varve derive {0} SQL`.",
          name));
    } else if (kind == DatasetKind::kKafka || kind == DatasetKind::kRest ||
               !dataset.standing().position.is_null()) {
      notes.push_back(
          fmt::format("The feed of {} is lost. A new one reads its source from the start.", name));
    }
    // Bringing a dataset back makes no commit, so the choice that destroys nothing is taken.
    if (dataset.record.action == Action::kTrash) {
      notes.push_back(fmt::format(
          "{0} was trashed, and may have been brought back. It is live; `varve trash {0}` if it "
          "should not be.",
          name));
    }
  }

  void RelinkRelationships(const Entry& entry) {
    if (entry.kind != catalog::Kind::kDataset || !entry.is_private) return;
    try {
      const datasets::Dataset dataset = Open(workspace_, entry);
      AddNeeds(catalog_, entry.id, NeedsOf(workspace_, dataset, dataset.structure()));
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      result_.notes.push_back(
          fmt::format("The relationships of {} are not protected. {}", entry.name, error.message));
    }
  }

  datasets::Workspace& workspace_;
  catalog::Catalog& catalog_;
  Recovered& result_;
  std::map<DatasetName, std::vector<StoredTable>> unknown_;
  bool has_added_ = false;
};

}  // namespace

Recovered Recover(const Places& places) {
  if (places.storage.empty() && !fs::exists(places.folder)) {
    throw Refusal("no_workspace", fmt::format("There is no folder {}.", places.folder.string()),
                  "Check -w.");
  }
  Recovered result;
  Hold hold(places);
  hold.Share();
  const fs::path file = fs::absolute(places.folder / "catalog.db");
  const auto is_unusable = [&] { return !fs::exists(file) || catalog::FindSqliteDamage(file); };
  if (places.catalog.empty() && is_unusable()) {
    hold.TakeAlone();
    if (is_unusable()) result.set_aside = SetAside(file);
  }
  Opened opened(places);
  CheckNotAnothers(opened);
  Recovery(opened.workspace, result).Run();
  return result;
}

}  // namespace varve::custody
