#include "custody/backup_folder.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "storage/folder_storage.h"

namespace varve::custody {
namespace {

namespace fs = std::filesystem;

constexpr const char* kObsoleteName = "obsolete.json";

bool IsEmpty(const fs::path& folder) {
  return std::ranges::all_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.path().filename() == "lost+found";
  });
}

// With the folders that it leaves empty. Gives the nearest that is left.
fs::path RemoveWithin(const fs::path& root, const std::string& key) {
  // Anyone could have written the list.
  Invariant(!key.empty() && !key.starts_with('/') && !std::ranges::contains(Split(key, '/'), ".."),
            "a backup removes only its own files");
  fs::remove(root / key);
  fs::path folder = fs::path(key).parent_path();
  for (; !folder.empty() && (!fs::exists(root / folder) || fs::is_empty(root / folder));
       folder = folder.parent_path()) {
    fs::remove(root / folder);
  }
  return root / folder;
}

}  // namespace

void BackupFolder::Prepare() const {
  if (fs::exists(begun())) return;
  if (!fs::exists(path_)) {
    MakeFolders(path_);
    fs::permissions(path_, fs::perms::owner_all);
  }
  if (!fs::is_directory(path_) || !IsEmpty(path_)) {
    throw Refusal("not_empty",
                  fmt::format("{} is neither an empty folder nor a backup.", path_.string()),
                  "Name a new folder.");
  }
  File::Create(begun());
  SyncFolder(path_);
}

void BackupFolder::RefuseIfUnfinished() const {
  if (!fs::exists(begun()) || fs::exists(path_ / kReportName) || fs::exists(path_ / "catalog.db")) {
    return;
  }
  throw Refusal("unfinished_backup",
                fmt::format("{} holds a backup that has not been finished.", path_.string()),
                "Run the same `varve backup` again. It goes on from where it stopped.");
}

void BackupFolder::Arrive(std::span<const std::string> obsolete) const {
  const Json keys = Json::Array(std::vector<Json>(obsolete.begin(), obsolete.end()));
  storage::FolderStorage(incoming()).Put(kObsoleteName, keys.Dump());
  fs::rename(incoming(), arrived());
  SyncFolder(path_);
}

bool BackupFolder::HasArrival() const { return fs::exists(arrived()); }

void BackupFolder::FinishArrival() const {
  if (!HasArrival()) return;
  storage::FolderStorage arrival(arrived());
  std::set<fs::path> changed;
  if (const std::optional<std::string> text = arrival.Read(kObsoleteName)) {
    const Json keys = Json::Parse(*text, arrival.Locate(kObsoleteName));
    for (const Json& key : keys.items()) changed.insert(RemoveWithin(path_, key.text()));
  }
  for (const storage::Object& file : arrival.ListAll("")) {
    if (file.name == kObsoleteName) continue;
    const fs::path place = path_ / file.name;
    MakeFolders(place.parent_path());
    fs::rename(arrived() / file.name, place);
    changed.insert(place.parent_path());
  }
  for (const fs::path& folder : changed) {
    if (fs::exists(folder)) SyncFolder(folder);
  }
  fs::remove_all(arrived());
  SyncFolder(path_);
}

}  // namespace varve::custody
