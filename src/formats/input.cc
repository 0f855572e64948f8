#include "formats/input.h"

#include <fmt/format.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve::formats {
namespace {

namespace fs = std::filesystem;

// Such as .DS_Store, Spark's _SUCCESS and Excel's lock file.
bool IsHidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$") ||
         name == "Thumbs.db" || name == "desktop.ini";
}

void CheckCount(size_t files) {
  if (files <= limits::kFilesPerLoad) return;
  throw Refusal("too_many_files",
                fmt::format("A load takes at most {}.", Counted(limits::kFilesPerLoad, "file")),
                "Split them into several loads.");
}

size_t ReadStandardInput(std::span<char> buffer) {
  while (true) {
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size >= 0) return size;
    if (errno != EINTR) throw SystemFailure("read standard input", errno);
  }
}

Error Unreadable(const fs::path& path, const std::error_code& why) {
  return Refusal("file_unreadable",
                 fmt::format("{} cannot be read: {}.", path.string(), why.message()),
                 "Check the path and its permissions.");
}

Error NotFound(const fs::path& path) {
  std::vector<std::string> neighbours;
  std::error_code why;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", why), end;
       !why && entry != end && neighbours.size() < limits::kFilesPerLoad; entry.increment(why)) {
    neighbours.push_back(entry->path().filename());
  }
  std::ranges::sort(neighbours);
  return Refusal("file_not_found", fmt::format("There is no file {}.", path.string()),
                 Suggestion(path.filename().string(), neighbours) + "Check the path.");
}

// Links to folders are not followed, since they may form a loop.
std::vector<fs::path> FilesBelow(const fs::path& folder) {
  std::error_code why;
  if (fs::exists(folder / "_delta_log", why)) {
    throw Refusal("delta_table",
                  fmt::format("{} is a Delta table, whose files also hold rows that were deleted.",
                              folder.string()),
                  "Bring it in with `varve adopt`.");
  }
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, why), end; !why && entry != end; entry.increment(why)) {
    if (IsHidden(entry->path())) continue;
    std::error_code broken_link;
    if (!entry->is_directory(broken_link)) {
      if (broken_link || entry->is_regular_file(broken_link)) files.push_back(entry->path());
    } else if (!entry->is_symlink(broken_link)) {
      std::ranges::move(FilesBelow(entry->path()), std::back_inserter(files));
    }
    CheckCount(files.size());
  }
  if (why) throw Unreadable(folder, why);
  return files;
}

std::vector<fs::path> FilesMatching(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  const bool names_hidden_files = IsHidden(pattern);
  std::vector<fs::path> files;
  for (const fs::path match : std::span(found.gl_pathv, found.gl_pathc)) {
    if (IsHidden(match) && !names_hidden_files) continue;
    std::error_code why;
    if (fs::is_directory(match, why)) {
      std::ranges::move(FilesBelow(match), std::back_inserter(files));
    } else {
      files.push_back(match);
    }
    CheckCount(files.size());
  }
  return files;
}

std::vector<fs::path> FilesAt(const std::string& path) {
  std::error_code why;
  const fs::file_status status = fs::status(path, why);
  const bool is_glob = !fs::exists(status) && path.find_first_of("*?[") != std::string::npos;
  if (!is_glob && !fs::is_directory(status)) return {path};
  std::vector<fs::path> files = is_glob ? FilesMatching(path) : FilesBelow(path);
  if (files.empty()) {
    throw Refusal("file_not_found",
                  is_glob ? fmt::format("No file matches {}.", path)
                          : fmt::format("The folder {} holds no data file.", path),
                  "Check the path. Names that start with `.` or `_` are passed over.");
  }
  std::ranges::sort(files);
  return files;
}

Input InputAt(const fs::path& path) {
  std::error_code why;
  const fs::file_status status = fs::status(path, why);
  if (status.type() == fs::file_type::not_found) throw NotFound(path);
  if (access(path.c_str(), R_OK) != 0) throw Unreadable(path, {errno, std::generic_category()});
  if (!fs::is_regular_file(status) && !fs::is_fifo(status)) {
    throw Refusal("file_unreadable", fmt::format("{} is a device or a socket.", path.string()),
                  "Give a file, a folder, a pipe, or `-` for standard input.");
  }
  File file = File::Open(path);
  if (fs::is_regular_file(status)) return {.name = path, .path = path, .size = file.Size()};
  return Spool(path, [&](std::span<char> buffer) { return file.Read(buffer); });
}

}  // namespace

Input Spool(std::string name, const std::function<size_t(std::span<char>)>& read) {
  Input input{.name = std::move(name), .spool = std::make_shared<ScratchFolder>()};
  input.path = input.spool->path() / "input";
  File copy = File::Create(input.path);
  std::string buffer(limits::kMiB, '\0');
  while (const size_t size = read(buffer)) {
    copy.Write({buffer.data(), size});
    input.size += size;
  }
  return input;
}

std::vector<Input> GatherInputs(std::span<const std::string> paths) {
  if (std::ranges::count(paths, "-") > 1) {
    throw UsageError("Standard input can be read only once.", "Give `-` once.");
  }
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    if (path == "-") {
      inputs.push_back(Spool("standard input", ReadStandardInput));
      continue;
    }
    for (const fs::path& file : FilesAt(path)) inputs.push_back(InputAt(file));
    CheckCount(inputs.size());
  }
  return inputs;
}

}  // namespace varve::formats
