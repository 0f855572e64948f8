#include "datasets/upkeep/vacuum.h"

#include "access/rights.h"
#include "base/range.h"
#include "catalog/dependencies.h"
#include "datasets/erase/erase.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "datasets/objects/blobs.h"
#include "datasets/upkeep/trash.h"
#include "datasets/write/transaction.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"

namespace varve::datasets {
namespace {

class Vacuumer {
 public:
  Vacuumer(const Session& session, const VacuumRequest& request)
      : session_(session), workspace_(session.workspace), request_(request) {}

  Vacuumed Run() {
    result_.dry_run = request_.dry_run;
    if (request_.name) {
      if (request_.drop_before || request_.keep) UntilLanded(workspace_, [&] { return Expire(); });
      Sweep(catalog::RequireLive(workspace_.catalog, *request_.name));
      return result_;
    }
    for (const catalog::Entry& entry : Entries(catalog::State::kLive)) Sweep(entry);
    for (const catalog::Entry& entry : Entries(catalog::State::kPurging)) RemoveTable(entry);
    for (const catalog::Entry& entry : Entries(catalog::State::kCreating)) {
      if (IsPastGrace(entry.created_at)) {
        RemoveTable(entry);
      } else {
        result_.too_young += std::ssize(workspace_.storage.List(TableOf(workspace_, entry).folder));
      }
    }
    for (const catalog::Entry& entry : Entries(catalog::State::kTrashed)) {
      if (request_.dry_run ? entry.purge_at <= workspace_.clock() : PurgeIfDue(workspace_, entry)) {
        result_.purged.push_back(entry.name.ToString());
      }
    }
    return result_;
  }

 private:
  std::vector<catalog::Entry> Entries(catalog::State state) const {
    return access::EntriesFor(workspace_.catalog, session_.principal, state,
                              access::Permission::kMaintain);
  }

  bool IsPastGrace(Instant time) const {
    return workspace_.clock().micros - time.micros > kStrayGraceMicros;
  }

  // Versions are given up in the log first, so that a restore cannot pick one as its files go.
  std::optional<bool> Expire() {
    Transaction transaction(session_, OpenStructured(workspace_, *request_.name),
                            DryRun{request_.dry_run});
    const catalog::Entry entry = transaction.dataset().entry;
    const Version oldest_kept =
        request_.keep ? Version{transaction.dataset().standing().version.value - *request_.keep + 1}
                      : OpenVersion(workspace_, entry, request_.drop_before).standing().version;
    std::set<Version> settled = ExpiredVersions(workspace_, entry);
    result_.spared = VersionNames(workspace_, entry);
    std::erase_if(result_.spared,
                  [&](const VersionName& name) { return name.version >= oldest_kept; });
    for (const VersionName& name : result_.spared) settled.insert(name.version);
    for (const Version pinned : catalog::NeededVersions(workspace_.catalog, entry.id)) {
      if (pinned < oldest_kept && settled.insert(pinned).second) result_.pinned.push_back(pinned);
    }
    CommitRecord record = transaction.NextRecord(Action::kExpire);
    for (Version version{1}; version < oldest_kept; version = version.Next()) {
      if (!settled.contains(version)) record.expires.push_back(version);
    }
    result_.expired = record.expires;
    if (record.expires.empty() || transaction.Commit(std::move(record))) return true;
    return std::nullopt;
  }

  void Sweep(const catalog::Entry& entry) {
    const auto settled = request_.dry_run ? entry : FinishErasure(workspace_, entry);
    if (settled) SweepTable(*settled);
  }

  void SweepTable(const catalog::Entry& entry) {
    // Listed before the log is read, so that no file is judged by a log that is older than it.
    const delta::Table table = TableOf(workspace_, entry);
    const std::vector<storage::Object> objects = workspace_.storage.List(table.folder);
    std::set<Version> expired = ExpiredVersions(workspace_, entry);
    expired.insert(result_.expired.begin(), result_.expired.end());
    std::map<std::string, bool> needed;  // By key.
    std::set<std::string> hashes;
    for (const auto& [identity, logged] :
         LoggedFiles(workspace_, Open(workspace_, entry), expired)) {
      needed[delta::StorageKey(table, logged.file)] |= logged.first_needed.has_value();
      if (const auto key = delta::VectorKey(table, logged.file))
        needed[*key] |= logged.first_needed.has_value();
      if (entry.HoldsFiles() && logged.first_needed) CollectHashes(table, logged.file, hashes);
    }
    // A load may be about to name any blob again, so each gets the grace of a stray.
    for (const storage::Object& blob : workspace_.storage.List(BlobFolder(entry))) {
      if (!hashes.contains(blob.name)) RemoveStray(BlobFolder(entry), blob);
    }
    for (const storage::Object& object : objects) {
      const auto logged = needed.find(table.folder + "/" + object.name);
      if (logged != needed.end()) {
        if (!logged->second) Remove(table.folder, object);
      } else if (IsDraft(object) || object.name.ends_with(".parquet") ||
                 delta::IsVectorFileName(object.name)) {
        RemoveStray(table.folder, object);
      }
    }
    const std::string log_folder = table.folder + "/_delta_log";
    for (const storage::Object& object : workspace_.storage.List(log_folder)) {
      if (IsDraft(object)) RemoveStray(log_folder, object);
    }
  }

  static bool IsDraft(const storage::Object& object) { return object.name.starts_with(".draft-"); }

  void RemoveStray(const std::string& folder, const storage::Object& object) {
    if (IsPastGrace(object.modified)) return Remove(folder, object);
    ++result_.too_young;
  }

  void Remove(const std::string& folder, const storage::Object& object) {
    if (!request_.dry_run) workspace_.storage.Remove(folder + "/" + object.name);
    ++result_.files;
    result_.bytes += static_cast<int64_t>(object.size);
  }

  void RemoveTable(const catalog::Entry& entry) {
    const std::string folder = TableOf(workspace_, entry).folder;
    for (const storage::Object& object : workspace_.storage.List(folder)) Remove(folder, object);
    if (!request_.dry_run) FinishPurge(workspace_, entry);
  }

  const Session& session_;
  Workspace& workspace_;
  const VacuumRequest& request_;
  Vacuumed result_;
};

}  // namespace

Vacuumed Vacuum(const Session& session, const VacuumRequest& request) {
  if (request.keep) CheckRange("--keep", *request.keep, 1, INT32_MAX);
  if (request.keep && request.drop_before) {
    throw UsageError("--keep and --drop-before both say which versions go.", "Give one of them.");
  }
  if ((request.keep || request.drop_before) && !request.name) {
    throw UsageError("Versions are given up for one dataset at a time.", "Name the dataset.");
  }
  return Vacuumer(session, request).Run();
}

}  // namespace varve::datasets
