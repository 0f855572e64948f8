#include "jobs/quota.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "storage/open_storage.h"

namespace varve::jobs {
namespace {

namespace fs = std::filesystem;

// Uploads leave this much of the disk, so that the catalog can still be written.
constexpr uint64_t kReserveBytes = 64 * limits::kMiB;

// Files may come and go while it looks.
int64_t BytesBelow(const fs::path& folder) {
  int64_t bytes = 0;
  std::error_code why;
  for (fs::directory_iterator entry(folder, why), end; !why && entry != end; entry.increment(why)) {
    std::error_code gone;
    if (entry->is_directory(gone)) {
      bytes += BytesBelow(entry->path());
    } else if (const uintmax_t size = entry->file_size(gone); !gone) {
      bytes += static_cast<int64_t>(size);
    }
  }
  return bytes;
}

}  // namespace

Quota::Quota(fs::path folder, std::string bucket, int64_t limit_bytes)
    : folder_(std::move(folder)), bucket_(std::move(bucket)), limit_bytes_(limit_bytes) {}

void Quota::CheckRoom(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  CheckLocked(bytes);
}

void Quota::Spend(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  CheckLocked(bytes);
  used_ += static_cast<int64_t>(bytes);
}

void Quota::CheckWritten() {
  const std::lock_guard lock(mutex_);
  measured_ = false;
  CheckLocked(0);
}

int64_t Quota::Measure() {
  const std::lock_guard lock(mutex_);
  MeasureLocked();
  return used_;
}

void Quota::CheckLocked(uint64_t bytes) {
  std::error_code unknown;
  const uintmax_t free = fs::space(folder_, unknown).available;
  if (free < kReserveBytes || bytes > free - kReserveBytes) {
    throw Refusal("quota_exceeded", "The server's disk has no room for that. Nothing was written.",
                  "Ask an admin to free some space.");
  }
  if (limit_bytes_ == 0 || (measured_ && Fits(bytes))) return;
  MeasureLocked();
  if (Fits(bytes)) return;
  throw Refusal(
      "quota_exceeded",
      fmt::format("That would take the workspace past its quota of {}. Nothing was written.",
                  Bytes(limit_bytes_)),
      "Delete exports, purge the trash, or ask an admin to raise `quota_mb`.");
}

bool Quota::Fits(uint64_t bytes) const {
  return used_ <= limit_bytes_ && bytes <= static_cast<uint64_t>(limit_bytes_ - used_);
}

void Quota::MeasureLocked() {
  int64_t used = 0;
  for (const char* part : {"tables", "blobs", "staging", "exports"}) {
    used += BytesBelow(folder_ / part);
    if (bucket_.empty()) continue;
    for (const storage::Object& object : storage::OpenStorage(bucket_)->ListAll(part))
      used += static_cast<int64_t>(object.size);
  }
  used_ = used;
  measured_ = true;
}

std::string Bytes(int64_t bytes) {
  if (bytes < static_cast<int64_t>(limits::kMiB)) return Counted(bytes, "byte");
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / limits::kMiB);
}

}  // namespace varve::jobs
