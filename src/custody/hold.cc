#include "custody/hold.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/binding.h"
#include "base/file.h"
#include "base/file_lock.h"
#include "base/limits.h"
#include "custody/backup_folder.h"

namespace varve::custody {
namespace {

namespace fs = std::filesystem;

constexpr int kPatienceMs = 2'000;
constexpr int kRetryMs = 10;
constexpr const char* kMigrationFile = "migration.json";

Error UsedByOthers(const fs::path& folder) {
  return Refusal("in_use", fmt::format("A server or another command is using {}.", folder.string()),
                 "Stop `varve serve` and `varve mcp` there, let commands end, and try again.");
}

Error BeingReplaced(const fs::path& folder) {
  return Refusal(
      "in_use",
      fmt::format("{} is being migrated, recovered or backed up into. Nothing was changed.",
                  folder.string()),
      "Try again when that has ended.");
}

}  // namespace

Hold::~Hold() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Hold::Share() {
  const std::lock_guard lock(mutex_);
  if (is_shared_ || !OpenFolder()) return;
  const BackupFolder backup(places_.folder);
  Lock(LOCK_SH);
  while (backup.HasArrival()) {
    Lock(LOCK_EX);
    backup.FinishArrival();
    Lock(LOCK_SH);
  }
  backup.RefuseIfUnfinished();
  CheckNotMoved(places_);
  is_shared_ = true;
}

void Hold::TakeAlone() {
  const std::lock_guard lock(mutex_);
  if (!OpenFolder()) return;
  Lock(LOCK_EX);
  // A server of release 0.1.0 takes only this.
  const fs::path server_lock = places_.folder / "server.lock";
  if (fs::exists(server_lock) && !FileLock(server_lock, FileLock::Wait::kNo).is_held()) {
    throw UsedByOthers(places_.folder);
  }
  BackupFolder(places_.folder).FinishArrival();
}

// The lock is on the folder itself, so that reading a workspace still makes no file.
bool Hold::OpenFolder() {
  if (descriptor_ >= 0) return true;
  descriptor_ = open(places_.folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0 || errno == ENOENT) return descriptor_ >= 0;
  if (errno != ENOTDIR) throw SystemFailure("open " + places_.folder.string(), errno);
  throw Refusal("bad_path", fmt::format("{} is not a folder.", places_.folder.string()),
                "Name a folder.");
}

void Hold::Lock(int mode) {
  for (int waited = 0; flock(descriptor_, mode | LOCK_NB) != 0; waited += kRetryMs) {
    if (errno != EWOULDBLOCK) {
      // Where a folder cannot be locked, nobody has it alone.
      if (mode == LOCK_SH) return;
      throw SystemFailure("lock " + places_.folder.string(), errno);
    }
    if (waited >= kPatienceMs) {
      throw mode == LOCK_SH ? BeingReplaced(places_.folder) : UsedByOthers(places_.folder);
    }
    usleep(kRetryMs * 1000);
  }
}

Migration Migration::Of(const fs::path& folder) {
  const std::string path = folder / kMigrationFile;
  std::optional<File> file = File::OpenIfPresent(path);
  if (!file) return {};
  return FromJson<Migration>(Json::Parse(file->ReadAll(limits::kMiB), path), path,
                             UnknownFields::kIgnore);
}

void Migration::SaveIn(const fs::path& folder) const {
  DraftFile draft(folder / kMigrationFile);
  draft.Write(ToJson(*this).Dump() + "\n");
  draft.Publish();
  SyncFolder(folder);
}

void CheckNotMoved(const Places& places) {
  const Migration migration = Migration::Of(places.folder);
  const bool lacks_storage = migration.moved_storage && places.storage.empty();
  if (!lacks_storage && !(migration.moved_catalog && places.catalog.empty())) return;
  const std::string_view setting = lacks_storage ? "storage" : "catalog";
  throw Refusal(
      "moved",
      fmt::format("The {} of {} has been migrated, and the settings do not say where to.", setting,
                  places.folder.string()),
      fmt::format("Run the same `varve migrate` again, or set `{}` in the settings.", setting));
}

}  // namespace varve::custody
