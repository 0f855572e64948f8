#include "datasets/write/rejects_file.h"

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "base/cells.h"
#include "base/limits.h"
#include "base/names.h"

namespace varve::datasets {
namespace {

Columns TextColumns(const Columns& columns) {
  Columns text;
  UniqueNames names;
  for (const Column& column : columns) text.push_back({.name = names.Claim(column.name)});
  for (const char* name : {"_file", "_line", "_reason"})
    text.push_back({.name = names.Claim(name)});
  return text;
}

}  // namespace

RejectsFile::RejectsFile(std::string path, Columns columns)
    : path_(std::move(path)),
      columns_(std::move(columns)),
      text_columns_(TextColumns(columns_)),
      output_(path_, {formats::FormatOfFileName(path_).value_or(formats::Format::kCsv)},
              text_columns_),
      cells_(text_columns_.size()) {
  for (auto& cells : cells_) cells = std::make_unique<arrow::StringBuilder>();
}

RejectsFile::~RejectsFile() = default;

void RejectsFile::Add(const arrow::RecordBatch& batch, std::span<const formats::Fault> faults,
                      std::string_view file, int64_t line, std::string_view reason) {
  const formats::Fault& first = faults.front();
  size_t column = 0;
  const auto put = [&](std::string_view text) {
    held_bytes_ += text.size() + sizeof(int32_t);
    Check(cells_[column++]->Append(text));
  };
  while (column < columns_.size()) {
    const arrow::Array& values = *batch.column(static_cast<int>(column));
    const auto fault = std::ranges::find(faults, std::optional(column), &formats::Fault::column);
    if (!values.IsNull(first.row)) {
      put(CellText(values, first.row, columns_[column].type));
    } else if (fault != faults.end() && !fault->value.empty()) {
      put(fault->value);
    } else {
      Check(cells_[column++]->AppendNull());
    }
  }
  put(file);
  put(std::to_string(line));
  // A record that does not fit the columns can only be kept as it was.
  put(first.rule == "shape" ? std::string(reason) + ": " + first.value : reason);
  if (held_bytes_ > 4 * limits::kMiB) Flush();
}

void RejectsFile::Flush() {
  const int64_t rows = cells_.front()->length();
  std::vector<Array> arrays;
  arrays.reserve(cells_.size());
  for (const auto& cells : cells_) arrays.push_back(Check(cells->Finish()));
  output_.Write(MakeBatch(text_columns_, std::move(arrays), rows));
  held_bytes_ = 0;
}

const std::string& RejectsFile::Publish() {
  Flush();
  output_.Publish();
  return path_;
}

}  // namespace varve::datasets
