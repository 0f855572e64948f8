// A lock that threads and processes of one machine share. It ends with its process.
#pragma once

#include <filesystem>

namespace varve {

class FileLock {
 public:
  enum class Wait : bool { kNo, kYes };

  // The file is there only while the lock is wanted, or after a crash.
  explicit FileLock(const std::filesystem::path& path, Wait wait = Wait::kYes);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False only if it did not wait.
  bool is_held() const { return is_held_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_held_ = false;
};

}  // namespace varve
