#include "custody/backup.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "base/file.h"
#include "base/file_lock.h"
#include "base/text.h"
#include "catalog/copy.h"
#include "custody/backup_folder.h"
#include "custody/hold.h"
#include "custody/stored_tables.h"
#include "jobs/job.h"

#include "storage/folder_storage.h"

namespace varve::custody {
namespace {

namespace fs = std::filesystem;

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return (path / "").native().starts_with((folder / "").native());
}

fs::path CheckedPlace(const Places& source, const std::string& place) {
  if (place.empty() || place.contains("://")) {
    throw UsageError("A backup goes into a folder of this machine.",
                     "Name one. Any tool can then copy it elsewhere.");
  }
  fs::path path = fs::weakly_canonical(fs::absolute(place));
  if (!path.has_filename()) path = path.parent_path();
  const fs::path own = fs::weakly_canonical(fs::absolute(source.folder));
  if (!IsWithin(path, own) && !IsWithin(own, path)) return path;
  throw Refusal("bad_path",
                fmt::format("{} and the workspace lie one within the other.", path.string()),
                "Name a folder elsewhere, and best on another disk.");
}

// A backup is replaced only by a later state of what it is a copy of.
void CheckIsBehind(const BackupFolder& folder, catalog::Catalog& source) {
  catalog::Catalog earlier(catalog::SqliteFile(folder.path() / "catalog.db"));
  const std::string newest = NewestAudited(earlier);
  if (Migration::Of(folder.path()).id.empty() && (newest.empty() || HasAudited(source, newest))) {
    return;
  }
  throw Refusal("other_backup",
                fmt::format("{} has changes that this workspace lacks: it is another workspace's "
                            "backup, has been put to use, or is from before the catalog was lost. "
                            "It is as it was.",
                            folder.path().string()),
                "Back up into a new folder.");
}

// These are removed as soon as their jobs end, so they are copied first.
void CopyUploads(catalog::Catalog& snapshot, Copier& copier, BackedUp& result) {
  snapshot.Run(fmt::format("DELETE FROM uploads WHERE job_id NOT IN (SELECT id FROM jobs WHERE {})",
                           jobs::kUnfinished));
  for (const catalog::Row& upload : snapshot.Run("SELECT id, job_id FROM uploads")) {
    if (copier.CopyObject("staging/" + upload.Text(0))) continue;
    snapshot.Run("DELETE FROM uploads WHERE id = $1", {upload.Text(0)});
    result.notes.push_back(fmt::format(
        "The job {} ended just after that moment, and a file of it is not in the backup.",
        upload.Text(1)));
  }
}

// False if the workspace has moved on too far from the moment that was chosen.
bool CopyOneMoment(Opened& source, const BackupFolder& folder, Copier& copier, BackedUp& result) {
  for (const char* name : {"catalog.db", "catalog.db-wal", "catalog.db-shm"}) {
    fs::remove(folder.incoming() / name);
  }
  copier.Begin();
  catalog::Catalog snapshot(catalog::SqliteFile(folder.incoming() / "catalog.db"));
  snapshot.Establish();
  result.taken_at = source.workspace.clock();
  result.notes.clear();
  catalog::CopyCatalog(source.catalog, snapshot);
  snapshot.Run("DELETE FROM exports");
  CopyUploads(snapshot, copier, result);
  if (!copier.CopyDatasets(snapshot)) return false;
  // Closing it would do so too, but would not say if the disk were full.
  snapshot.Run("PRAGMA wal_checkpoint(TRUNCATE)");
  return true;
}

void CopyKey(Opened& source, const BackupFolder& folder, BackedUp& result) {
  if (const std::optional<std::string> key = source.storage->Read(kSecretKey)) {
    WriteGuarded(folder.incoming() / kSecretKey, *key, kOwnerOnly);
    result.notes.emplace_back(
        "It holds secret.key, which opens the secrets of connections. Guard it as you do those.");
  } else if (!source.catalog.Run("SELECT id FROM connections WHERE sealed_secrets <> '' LIMIT 1")
                  .empty()) {
    result.notes.emplace_back(
        "The secrets of connections are sealed with a key that is not in the workspace, such as "
        "VARVE_SECRET_KEY. Keep that too.");
  }
}

void AddNotes(const Places& source, const Copier& copier, BackedUp& result) {
  if (fs::exists(source.folder / "varve.toml")) {
    result.notes.emplace_back(
        "varve.toml is not in it, since that may name other stores. Keep a copy of your own.");
  }
  for (const std::string& name : copier.tied_in_place()) {
    result.notes.push_back(fmt::format(
        "Another engine has named files of {} by absolute paths, so it opens only where it is now.",
        name));
  }
}

// What attempts that were interrupted have left.
void RemoveLeftovers(storage::Storage& incoming, const Copier& copier) {
  for (const std::string& key : copier.Unwanted(incoming)) incoming.Remove(key);
  for (const storage::Object& file : incoming.List("")) {
    if (file.name.starts_with(".draft-")) incoming.Remove(file.name);
  }
}

}  // namespace

BackedUp Backup(const Places& source, const BackupRequest& request) {
  const BackupFolder folder(CheckedPlace(source, request.place));
  Hold hold(source);
  hold.Share();
  RequireCatalog(source);
  Opened opened(source);

  folder.Prepare();
  const FileLock turn(folder.lock(), FileLock::Wait::kNo);
  if (!turn.is_held()) {
    throw Refusal("in_use", fmt::format("Another backup into {} is running.", request.place),
                  "Wait for it to end.");
  }
  if (folder.HasArrival()) Hold({folder.path()}).TakeAlone();
  CheckIsBehind(folder, opened.catalog);

  storage::FolderStorage earlier(folder.path());
  storage::FolderStorage incoming(folder.incoming());
  Copier copier(opened.workspace, incoming, &earlier);
  BackedUp result{.place = folder.path()};
  for (int moments = 1; !CopyOneMoment(opened, folder, copier, result); ++moments) {
    if (moments < kMostBackupMoments) continue;
    throw Refusal("busy",
                  fmt::format("Files were removed before they could be copied, {} times over.",
                              kMostBackupMoments),
                  "Try again while no vacuum runs. What has been copied is kept.");
  }
  CopyKey(opened, folder, result);
  AddNotes(source, copier, result);
  if (auto note = NoteOnUnknownTables(opened.workspace)) result.notes.push_back(*std::move(note));
  RemoveLeftovers(incoming, copier);

  Hold alone({folder.path()});
  alone.TakeAlone();
  CheckIsBehind(folder, opened.catalog);
  std::vector<std::string> obsolete = copier.Unwanted(earlier);
  result.copied = copier.copied();
  result.removed = std::ssize(obsolete);
  obsolete.insert(obsolete.end(), {"catalog.db-wal", "catalog.db-shm"});
  incoming.Put(BackupFolder::kReportName, ToJson(result).Dump() + "\n");
  folder.Arrive(obsolete);
  folder.FinishArrival();
  return result;
}

}  // namespace varve::custody
