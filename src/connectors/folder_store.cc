// The files in a folder of this machine.
#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "connectors/file_store.h"

namespace varve::connectors {
namespace {

namespace fs = std::filesystem;

int64_t Nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

StoredFile Describe(std::string path, const struct stat& status) {
  StoredFile file{.path = std::move(path),
                  .is_folder = S_ISDIR(status.st_mode),
                  .modified_at = {Nanoseconds(status.st_mtim) / 1000}};
  if (file.is_folder) return file;
  file.size = status.st_size;
  // Only the time of the last change of status moves when a copy keeps its original's times.
  file.stamp = fmt::format("{:x}-{:x}-{:x}", file.size, Nanoseconds(status.st_mtim),
                           Nanoseconds(status.st_ctim));
  return file;
}

class FolderStore final : public FileStore {
 public:
  explicit FolderStore(const Endpoint& endpoint)
      : endpoint_(endpoint), root_(endpoint.location.path) {}

  void List(const std::string& folder, Depth depth,
            const std::function<void(const StoredFile&)>& visit) override {
    std::vector<std::string> left;
    const auto take = [&](StoredFile file) {
      if (!file.is_folder || depth == Depth::kOneFolder) return visit(file);
      left.push_back(std::move(file.path));
    };
    const std::optional<fs::path> start = Inside(folder);
    if (!start && !folder.empty()) return;
    if (const int why = start ? ListOne(*start, folder, take) : ENOENT; why != 0) {
      if (why == ENOTDIR && !folder.empty()) return;
      throw endpoint_.Unreachable(std::generic_category().message(why));
    }
    while (!left.empty()) {
      endpoint_.StopIfAbandoned();
      const std::string next = std::move(left.back());
      left.pop_back();
      const int why = ListOne(root_ / next, next, take);
      if (why != 0 && why != ENOENT) visit({.path = next});
    }
  }

  std::optional<StoredFile> Find(const std::string& path) override {
    const std::optional<fs::path> real = Inside(path);
    struct stat status{};
    if (!real || stat(real->c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      if (!Inside("")) throw endpoint_.Unreachable(std::generic_category().message(ENOENT));
      return std::nullopt;
    }
    return Describe(path, status);
  }

  formats::Input Fetch(const StoredFile& file) override {
    const std::optional<fs::path> real = Inside(file.path);
    struct stat status{};
    int why = real ? 0 : ENOENT;
    if (real && (access(real->c_str(), R_OK) != 0 || stat(real->c_str(), &status) != 0))
      why = errno;
    if (why == 0 && !S_ISREG(status.st_mode)) why = EINVAL;
    if (why != 0) {
      throw endpoint_.Refused(
          fmt::format("{} cannot be read: {}", file.path, std::generic_category().message(why)),
          "Check that it is still there, and its permissions.");
    }
    StoredFile now = Describe(file.path, status);
    return {.name = file.path, .path = *real, .size = now.size, .stamp = std::move(now.stamp)};
  }

 private:
  // Nothing if it leads nowhere, or through a link.
  std::optional<fs::path> Inside(const std::string& path) const {
    fs::path plain = JoinPath(root_.native(), path);
    std::error_code absent;
    if (fs::canonical(plain, absent) != plain) return std::nullopt;
    return plain;
  }

  // Gives an error's number, or 0. No link is followed: one may lead out, or give a file a second
  // name, under which it would be counted twice and escape its folder's policies.
  int ListOne(const fs::path& real, const std::string& folder,
              const std::function<void(StoredFile)>& take) {
    const int descriptor = open(real.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return errno;
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(fdopendir(descriptor), closedir);
    if (!entries) throw std::bad_alloc();
    while (true) {
      errno = 0;
      const dirent* entry = readdir(entries.get());
      if (entry == nullptr) return errno;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      struct stat status{};
      if (fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno != ENOENT) take({.path = JoinPath(folder, name)});
      } else if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) {
        take(Describe(JoinPath(folder, name), status));
      }
    }
  }

  const Endpoint endpoint_;
  const fs::path root_;
};

}  // namespace

std::unique_ptr<FileStore> OpenFolderStore(const Endpoint& endpoint) {
  return std::make_unique<FolderStore>(endpoint);
}

}  // namespace varve::connectors
