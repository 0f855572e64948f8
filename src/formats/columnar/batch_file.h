// A file that holds Arrow batches, or something that Arrow's libraries decode into them.
#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "base/batch.h"
#include "base/limits.h"

namespace varve::formats {

// A batch has about this many bytes, and at most this many rows.
constexpr int64_t kBatchBytes = 4 * limits::kMiB;
constexpr int64_t kBatchRows = 65'536;

// What is wrong with a file is thrown as a std::exception, in the library's words.
class BatchFile {
 public:
  virtual ~BatchFile() = default;

  // A batch with the file's columns and no rows.
  virtual Batch Empty() = 0;

  // The next few megabytes of rows, or null at the end.
  virtual Batch Next() = 0;

  // From 0 to 1.
  virtual double progress() const = 0;
};

std::unique_ptr<BatchFile> OpenParquetFile(const std::filesystem::path& path);

// Arrow IPC, in its file or its stream form.
std::unique_ptr<BatchFile> OpenIpcFile(const std::filesystem::path& path);

// Like Check, but for a failure that is the file's fault.
inline void Decoded(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T Decoded(arrow::Result<T> result) {
  Decoded(result.status());
  return std::move(result).ValueUnsafe();
}

// About how many bytes a row takes once its dictionaries are undone. At least 1.
int64_t BytesPerRow(const arrow::RecordBatch& batch);

}  // namespace varve::formats
