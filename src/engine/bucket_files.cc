#include "engine/bucket_files.h"

#include <algorithm>
#include <duckdb/common/file_system.hpp>
#include <duckdb/common/types/timestamp.hpp>

#include "storage/open_storage.h"
#include "storage/s3/s3_storage.h"

namespace varve::engine {
namespace {

using duckdb::idx_t;

constexpr const char* kName = "BucketFiles";

// By path. Nothing where the binding does not tell.
using Sizes = std::map<std::string, std::optional<int64_t>>;

// DuckDB carries only its own exceptions between threads. engine/faults.h finds the path in it.
template <class Work>
auto AsDuckDb(const std::string& path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw duckdb::IOException(error.message.contains(path) ? error.message
                                                           : path + ": " + error.message);
  }
}

struct BucketFile : duckdb::FileHandle {
  BucketFile(duckdb::FileSystem& files, const std::string& url, duckdb::FileOpenFlags how)
      : FileHandle(files, url, how), address(storage::s3::Address::Parse(url)) {}

  void Close() override {}

  storage::s3::Address address;
  storage::s3::Bucket bucket{address.bucket};
  int64_t size = 0;
};

// Told that a file is not on disk, the Parquet reader joins the ranges that it needs by itself.
class BucketFiles : public duckdb::FileSystem {
 public:
  explicit BucketFiles(Sizes sizes) : sizes_(std::move(sizes)) {}

  bool CanHandleFile(const std::string& path) override { return sizes_.contains(path); }

  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& path, duckdb::FileOpener*) override {
    return {duckdb::OpenFileInfo(path)};
  }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(
      const std::string& path, duckdb::FileOpenFlags flags,
      duckdb::optional_ptr<duckdb::FileOpener>) override {
    auto file = duckdb::make_uniq<BucketFile>(*this, path, flags);
    const std::optional<int64_t> known = sizes_.at(path);
    file->size = known ? *known : AsDuckDb(path, [&] {
      return static_cast<int64_t>(file->bucket.SizeOf(file->address.key));
    });
    return file;
  }

  void Read(duckdb::FileHandle& handle, void* buffer, int64_t bytes, idx_t offset) override {
    const auto& file = handle.Cast<BucketFile>();
    AsDuckDb(file.path, [&] {
      file.bucket.ReadRange(file.address.key, offset, std::span(static_cast<char*>(buffer), bytes));
    });
  }

  int64_t GetFileSize(duckdb::FileHandle& handle) override {
    return handle.Cast<BucketFile>().size;
  }

  // A data file never changes.
  duckdb::timestamp_t GetLastModifiedTime(duckdb::FileHandle&) override {
    return duckdb::timestamp_t(0);
  }

  bool CanSeek() override { return true; }
  bool OnDiskFile(duckdb::FileHandle&) override { return false; }
  std::string GetName() const override { return kName; }

 private:
  const Sizes sizes_;
};

}  // namespace

bool ReadsFromBucket(const Bindings& bindings) {
  return std::ranges::any_of(bindings, [](const auto& entry) {
    return std::ranges::any_of(entry.second.parquet_paths, storage::IsInBucket);
  });
}

void SetBucketFiles(duckdb::FileSystem& files, const Bindings& bindings) {
  files.ExtractSubSystem(kName);
  Sizes sizes;
  for (const auto& [key, binding] : bindings) {
    const bool are_known = binding.file_bytes.size() == binding.parquet_paths.size();
    for (size_t i = 0; i < binding.parquet_paths.size(); ++i) {
      if (!storage::IsInBucket(binding.parquet_paths[i])) continue;
      std::optional<int64_t>& size = sizes[binding.parquet_paths[i]];
      if (are_known) size = binding.file_bytes[i];
    }
  }
  if (!sizes.empty()) files.RegisterSubSystem(duckdb::make_uniq<BucketFiles>(std::move(sizes)));
}

}  // namespace varve::engine
