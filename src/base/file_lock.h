// A lock that threads and processes of one machine share. It ends with its process.
#pragma once

#include <filesystem>

namespace varve {

class FileLock {
 public:
  enum class Wait : bool { kNo, kYes };

  // Makes the file if need be.
  explicit FileLock(const std::filesystem::path& path, Wait wait = Wait::kYes);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False only if it did not wait.
  bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_ = false;
};

}  // namespace varve
