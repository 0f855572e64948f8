// Keeps what callers send within the room that the workspace has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>

namespace varve::jobs {

// It counts arriving bytes on top of the folder's last measured size, and measures again before it
// refuses. Safe from several threads.
class Quota {
 public:
  // With no limit, the disk's free space is one. `bucket` is empty unless the storage is there.
  Quota(std::filesystem::path folder, std::string bucket, int64_t limit_bytes);

  // Each refuses with `quota_exceeded`. Spend is called before the bytes are written.
  void CheckRoom(uint64_t bytes);
  void Spend(uint64_t bytes);

  // The same refusal, once something has been written that was not counted.
  void CheckWritten();

  int64_t Measure();
  int64_t limit_bytes() const { return limit_bytes_; }

 private:
  void CheckLocked(uint64_t bytes);
  bool Fits(uint64_t bytes) const;
  void MeasureLocked();

  const std::filesystem::path folder_;
  const std::string bucket_;
  const int64_t limit_bytes_;
  std::mutex mutex_;
  bool measured_ = false;
  int64_t used_ = 0;
};

// "512 bytes", or "1.5 MiB".
std::string Bytes(int64_t bytes);

}  // namespace varve::jobs
