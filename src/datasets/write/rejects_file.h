// The file that `--rejects` asks for: each bad row as text, then `_file`, `_line` and `_reason`.
//
// A cell that is at fault is as the source had it, and the others are as varve read them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "datasets/output_file.h"
#include "formats/block.h"

namespace varve::datasets {

class RejectsFile {
 public:
  RejectsFile(std::string path, Columns columns);
  ~RejectsFile();

  // `faults` are all of one row of `batch`.
  void Add(const arrow::RecordBatch& batch, std::span<const formats::Fault> faults,
           std::string_view file, int64_t line, std::string_view reason);

  // Gives the path.
  const std::string& Publish();

 private:
  void Flush();

  std::string path_;
  Columns columns_;
  Columns text_columns_;
  OutputFile output_;
  std::vector<std::unique_ptr<arrow::StringBuilder>> cells_;
  size_t held_bytes_ = 0;
};

}  // namespace varve::datasets
