#include "datasets/output_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace varve::datasets {

namespace fs = std::filesystem;

fs::path Destination(const std::string& path) {
  fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path));
  const bool is_other = fs::exists(real) && !fs::is_regular_file(real);
  if (is_other || !fs::is_directory(real.parent_path())) {
    throw Refusal(
        "bad_path",
        fmt::format("Cannot write {}: {}.", path,
                    is_other ? "it is not an ordinary file" : "its folder does not exist"),
        "Name a file in a folder that exists.");
  }
  return real;
}

OutputFile::OutputFile(const std::string& path, const formats::WriteOptions& options,
                       Columns columns)
    : draft_(Destination(path)),
      writer_(formats::MakeWriter(options, std::move(columns),
                                  [this](std::string_view bytes) { Append(bytes); })) {}

void OutputFile::Append(std::string_view bytes) {
  // Left in the cache, a large export would crowd out the tables, and wait for the disk at its end.
  constexpr int64_t kStep = 32 * limits::kMiB;
  draft_.Write(bytes);
  const int64_t before = std::exchange(bytes_, bytes_ + std::ssize(bytes));
  if (bytes_ / kStep > before / kStep) draft_.WriteBehind();
}

int64_t OutputFile::Publish() {
  writer_->Finish();
  draft_.Publish();
  return bytes_;
}

formats::Format OutputFormat(const std::string& path, std::optional<formats::Format> stated) {
  if (!stated) stated = formats::FormatOfFileName(path);
  if (stated) return *stated;
  throw Refusal(
      "unknown_format", fmt::format("The name {} does not say which format to write.", path),
      fmt::format("End it with one of .{}.", fmt::join(Spellings(formats::Format{}), ", .")));
}

}  // namespace varve::datasets
