#include "storage/transfer.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/batch.h"
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "storage/folder_storage.h"
#include "storage/open_storage.h"
#include "storage/s3/s3_storage.h"

namespace varve::storage {

std::unique_ptr<Storage> OpenStorage(std::string_view place) {
  if (IsInBucket(place)) return std::make_unique<S3Storage>(place);
  if (!place.contains("://")) return std::make_unique<FolderStorage>(place);
  throw Refusal("bad_location",
                fmt::format("varve keeps no tables at an address that starts with {}://.",
                            Shorten(place.substr(0, place.find("://")))),
                "Give a folder, or s3://BUCKET/PREFIX.");
}

void PutStream(Storage& storage, std::string_view key,
               const std::function<void(const Sink&)>& fill) {
  if (auto* const bucket = dynamic_cast<S3Storage*>(&storage)) return bucket->PutStream(key, fill);
  const std::filesystem::path path = storage.Locate(key);
  MakeFolders(path.parent_path());
  DraftFile draft(path);
  fill([&](std::string_view bytes) { draft.Write(bytes); });
  draft.Publish();
  SyncFolder(path.parent_path());
}

std::shared_ptr<arrow::io::RandomAccessFile> RequireOpen(Storage& storage, std::string_view key) {
  if (auto file = storage.Open(key)) return file;
  throw SystemFailure("open " + storage.Locate(key), ENOENT);
}

uint64_t SizeOf(arrow::io::RandomAccessFile& file) { return Check(file.GetSize()); }

void ReadThrough(arrow::io::RandomAccessFile& file, const Sink& sink) {
  constexpr int64_t kPieceBytes = 4 * limits::kMiB;
  const int64_t size = Check(file.GetSize());
  for (int64_t at = 0; at < size; at += kPieceBytes) {
    sink(std::string_view(*Check(file.ReadAt(at, std::min(kPieceBytes, size - at)))));
  }
}

void ReadThrough(const std::filesystem::path& path, const Sink& sink) {
  File file = File::Open(path);
  std::string buffer(limits::kMiB, '\0');
  while (const size_t size = file.Read(buffer)) sink({buffer.data(), size});
}

bool AnyExists(Storage& storage, std::span<const std::string> keys) {
  if (auto* const bucket = dynamic_cast<S3Storage*>(&storage)) return bucket->AnyExists(keys);
  return std::ranges::any_of(keys, [&](const std::string& key) { return storage.Exists(key); });
}

}  // namespace varve::storage
