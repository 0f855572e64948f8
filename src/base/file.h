// Files on this machine. A failure is thrown as a machine failure that names the path.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace varve {

class File {
 public:
  static File Open(const std::filesystem::path& path);
  static std::optional<File> OpenIfPresent(const std::filesystem::path& path);

  // Opens for writing and reading, and empties a file that exists.
  static File Create(const std::filesystem::path& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  uint64_t Size() const;

  // Each fills `buffer` unless the file ends first, and gives the number of bytes read.
  size_t Read(std::span<char> buffer);
  size_t ReadAt(uint64_t offset, std::span<char> buffer) const;

  // The rest of the file, or its next `most` bytes.
  std::string ReadAll(size_t most = SIZE_MAX);

  void Write(std::string_view bytes);
  void Sync();

  // Starts to send what was written to the disk, and frees the cache of what has got there.
  void WriteBehind();

 private:
  File(int descriptor, std::filesystem::path path);
  size_t Fill(std::span<char> buffer, std::optional<uint64_t> offset) const;
  [[noreturn]] void Fail(std::string_view verb) const;

  int descriptor_;
  std::filesystem::path path_;
};

// A file that appears whole or not at all. It is written under a hidden name beside its place,
// and removed unless it is published.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path path);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void Write(std::string_view bytes) { file_.Write(bytes); }
  void WriteBehind() { file_.WriteBehind(); }

  // Each makes the content durable first. The new name is durable once its folder is synced.
  void Publish();
  bool PublishIfAbsent();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_path_;
  File file_;
};

// A private folder under $TMPDIR, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Makes a folder and its parents, durably.
void MakeFolders(const std::filesystem::path& folder);
void SyncFolder(const std::filesystem::path& folder);

}  // namespace varve
