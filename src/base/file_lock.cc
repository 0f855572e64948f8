#include "base/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"

namespace varve {

FileLock::FileLock(const std::filesystem::path& path, Wait wait) : path_(path) {
  while (!is_held_) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw SystemFailure("open " + path.string(), errno);
    struct stat status{};
    const bool is_locked =
        flock(descriptor_, wait == Wait::kYes ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 &&
        fstat(descriptor_, &status) == 0;
    const int why = errno;
    // The last holder may have removed the file since it was opened.
    is_held_ = is_locked && status.st_nlink > 0;
    if (!is_held_) close(descriptor_);
    if (is_locked || why == EINTR) continue;
    if (why == EWOULDBLOCK) return;
    throw SystemFailure("lock " + path.string(), why);
  }
}

FileLock::~FileLock() {
  if (!is_held_) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace varve
