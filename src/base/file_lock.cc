#include "base/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"

namespace varve {

FileLock::FileLock(const std::filesystem::path& path, Wait wait)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw SystemFailure("open " + path.string(), errno);
  while (!is_held_) {
    is_held_ = flock(descriptor_, wait == Wait::kYes ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
    if (is_held_ || errno == EINTR) continue;
    if (errno == EWOULDBLOCK) return;
    const int why = errno;
    close(descriptor_);
    throw SystemFailure("lock " + path.string(), why);
  }
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace varve
