#include "storage/transfer.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <cerrno>

#include "base/batch.h"
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"

namespace varve::storage {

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

}  // namespace varve::storage
