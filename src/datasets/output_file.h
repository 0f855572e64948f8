// A file of rows that a person asked for. It appears whole or not at all.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "formats/writer.h"

namespace varve::datasets {

// The file that writing to `path` replaces: a link's target, so that the link stays one. Refuses
// with `bad_path` a path that is a folder, or whose folder does not exist.
std::filesystem::path Destination(const std::string& path);

class OutputFile {
 public:
  // Writes to the path's Destination.
  OutputFile(const std::string& path, const formats::WriteOptions& options, Columns columns);

  void Write(const Batch& batch) { writer_->Write(batch); }

  int64_t bytes() const { return bytes_; }

  // Gives its size in bytes.
  int64_t Publish();

 private:
  void Append(std::string_view bytes);

  DraftFile draft_;
  int64_t bytes_ = 0;
  std::unique_ptr<formats::Writer> writer_;
};

// `stated`, or else the format that the extension names. Refuses with `unknown_format`.
formats::Format OutputFormat(const std::string& path, std::optional<formats::Format> stated);

}  // namespace varve::datasets
