#include "storage/folder_storage.h"

#include <arrow/io/file.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/batch.h"
#include "base/calendar.h"
#include "base/error.h"
#include "base/file.h"
#include "storage/transfer.h"

namespace varve::storage {
namespace {

namespace fs = std::filesystem;

void ThrowIfFailed(std::error_code error, std::string_view verb, const fs::path& path) {
  if (!error || error == std::errc::no_such_file_or_directory) return;
  throw SystemFailure(std::string(verb) + " " + path.string(), error.value());
}

template <class Iterator>
std::vector<Object> ObjectsIn(const fs::path& folder) {
  const size_t prefix = (folder / "").native().size();
  std::vector<Object> objects;
  std::error_code error;
  for (Iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    struct stat status{};
    if (stat(entry->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    objects.push_back({
        .name = entry->path().native().substr(prefix),
        .size = static_cast<uint64_t>(status.st_size),
        .modified = {status.st_mtim.tv_sec * kMicrosPerSecond + status.st_mtim.tv_nsec / 1000},
    });
  }
  ThrowIfFailed(error, "list", folder);
  std::ranges::sort(objects, {}, &Object::name);
  return objects;
}

}  // namespace

FolderStorage::FolderStorage(const fs::path& root)
    : root_(fs::weakly_canonical(fs::absolute(root))) {}

bool FolderStorage::Exists(std::string_view key) {
  std::error_code error;
  const bool exists = fs::exists(root_ / key, error);
  ThrowIfFailed(error, "look for", root_ / key);
  return exists;
}

bool FolderStorage::AnyExists(std::span<const std::string> keys) {
  return std::ranges::any_of(keys, [&](const std::string& key) { return Exists(key); });
}

std::optional<std::string> FolderStorage::Read(std::string_view key) {
  std::optional<File> file = File::OpenIfPresent(root_ / key);
  if (!file) return std::nullopt;
  return file->ReadAll();
}

std::shared_ptr<arrow::io::RandomAccessFile> FolderStorage::Open(std::string_view key) {
  if (!Exists(key)) return nullptr;
  return Check(arrow::io::ReadableFile::Open(Locate(key)));
}

std::vector<Object> FolderStorage::List(std::string_view folder) {
  return ObjectsIn<fs::directory_iterator>(root_ / folder);
}

std::vector<Object> FolderStorage::ListAll(std::string_view folder) {
  return ObjectsIn<fs::recursive_directory_iterator>(root_ / folder);
}

void FolderStorage::Put(std::string_view key, std::string_view bytes) {
  PutStream(key, [&](const Sink& sink) { sink(bytes); });
}

PutOutcome FolderStorage::PutIfAbsent(std::string_view key, std::string_view bytes) {
  const fs::path path = root_ / key;
  MakeFolders(path.parent_path());
  DraftFile draft(path);
  draft.Write(bytes);
  if (!draft.PublishIfAbsent()) return PutOutcome::kExists;
  try {
    SyncFolder(path.parent_path());
  } catch (const Error&) {
    return PutOutcome::kUnknown;
  }
  return PutOutcome::kCreated;
}

void FolderStorage::PutFile(std::string_view key, const fs::path& file) {
  PutStream(key, [&](const Sink& sink) { ReadThrough(file, sink); });
}

void FolderStorage::PutStream(std::string_view key, const std::function<void(const Sink&)>& fill) {
  const fs::path path = root_ / key;
  MakeFolders(path.parent_path());
  DraftFile draft(path);
  fill([&](std::string_view bytes) { draft.Write(bytes); });
  draft.Publish();
  SyncFolder(path.parent_path());
}

bool FolderStorage::Touch(std::string_view key) {
  std::error_code error;
  fs::last_write_time(root_ / key, fs::file_time_type::clock::now(), error);
  ThrowIfFailed(error, "date", root_ / key);
  return !error;
}

void FolderStorage::Remove(std::string_view key) {
  std::error_code error;
  fs::remove(root_ / key, error);
  ThrowIfFailed(error, "remove", root_ / key);
}

void FolderStorage::RemoveFolder(std::string_view folder) {
  Invariant(!folder.empty(), "the whole store is never removed");
  std::error_code error;
  fs::remove_all(root_ / folder, error);
  ThrowIfFailed(error, "remove", root_ / folder);
}

std::string FolderStorage::Locate(std::string_view key) const {
  return key.empty() ? root_ : root_ / key;
}

}  // namespace varve::storage
