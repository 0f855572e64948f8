#include "base/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/limits.h"

namespace varve {
namespace {

namespace fs = std::filesystem;

Error PathFailure(std::string_view verb, const fs::path& path, int error_number) {
  return SystemFailure(fmt::format("{} {}", verb, path.string()), error_number);
}

}  // namespace

File::File(int descriptor, fs::path path) : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::Open(const fs::path& path) {
  std::optional<File> file = OpenIfPresent(path);
  if (!file) throw PathFailure("open", path, ENOENT);
  return std::move(*file);
}

std::optional<File> File::OpenIfPresent(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) return File(descriptor, path);
  if (errno == ENOENT) return std::nullopt;
  throw PathFailure("open", path, errno);
}

File File::Create(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) throw PathFailure("create", path, errno);
  return {descriptor, path};
}

uint64_t File::Size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) Fail("measure");
  return status.st_size;
}

size_t File::Read(std::span<char> buffer) { return Fill(buffer, std::nullopt); }

size_t File::ReadAt(uint64_t offset, std::span<char> buffer) const { return Fill(buffer, offset); }

size_t File::Fill(std::span<char> buffer, std::optional<uint64_t> offset) const {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const std::span<char> rest = buffer.subspan(filled);
    const ssize_t size =
        offset ? pread(descriptor_, rest.data(), rest.size(), static_cast<off_t>(*offset + filled))
               : read(descriptor_, rest.data(), rest.size());
    if (size == 0) break;
    if (size < 0 && errno != EINTR) Fail("read");
    if (size > 0) filled += size;
  }
  return filled;
}

std::string File::ReadAll(size_t most) {
  std::string bytes;
  // A pipe has no size, and one byte more than a file's size finds its end in a single step.
  size_t step = std::max<size_t>(Size() + 1, 4 * limits::kKiB);
  while (bytes.size() < most) {
    const size_t start = bytes.size();
    step = std::min(std::max(step, start), most - start);
    bytes.resize(start + step);
    bytes.resize(start + Read(std::span(bytes).subspan(start)));
    if (bytes.size() < start + step) break;
  }
  return bytes;
}

void File::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) Fail("write");
    if (size > 0) bytes.remove_prefix(size);
  }
}

void File::Sync() {
  if (fsync(descriptor_) != 0) Fail("flush");
}

// It is only advice: Sync reports any failure to write.
void File::WriteBehind() { posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED); }

void File::Fail(std::string_view verb) const { throw PathFailure(verb, path_, errno); }

DraftFile::DraftFile(fs::path path)
    : path_(std::move(path)),
      draft_path_(path_.parent_path() / fmt::format(".draft-{:016x}", SystemRandom())),
      file_(File::Create(draft_path_)) {}

DraftFile::~DraftFile() { unlink(draft_path_.c_str()); }

void DraftFile::Publish() {
  file_.Sync();
  if (rename(draft_path_.c_str(), path_.c_str()) != 0) throw PathFailure("write", path_, errno);
}

bool DraftFile::PublishIfAbsent() {
  file_.Sync();
  // Some mounts have only one of the two calls that refuse to replace a file.
  const char* from = draft_path_.c_str();
  if (renameat2(AT_FDCWD, from, AT_FDCWD, path_.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno != EEXIST && link(from, path_.c_str()) == 0) return true;
  if (errno == EEXIST) return false;
  throw PathFailure("publish", path_, errno);
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "varve-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw PathFailure("create", pattern, errno);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void MakeFolders(const fs::path& folder) {
  if (folder.empty() || access(folder.c_str(), F_OK) == 0) return;
  if (folder.has_relative_path()) MakeFolders(folder.parent_path());
  if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
    throw PathFailure("create", folder, errno);
  }
  SyncFolder(folder.parent_path());
}

void SyncFolder(const fs::path& folder) { File::Open(folder.empty() ? "." : folder).Sync(); }

}  // namespace varve
