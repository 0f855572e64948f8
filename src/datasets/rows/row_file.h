// Rows that lie in data files, and how to point at them and go through them.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/batch.h"
#include "delta/table.h"
#include "engine/select.h"

namespace varve::datasets {

struct RowFile {
  delta::Table table;
  delta::DataFile file;
  int64_t rows = 0;  // The live ones: those that its deletion vector leaves.
};

using RowFiles = std::vector<RowFile>;

RowFiles FilesOf(const delta::Table& table, const delta::Snapshot& snapshot);
int64_t CountRows(std::span<const RowFile> files);

// The files as a table for SQL.
engine::Binding BindingOf(std::span<const RowFile> files, Columns columns);

// The file with a deletion vector that also takes out these of its live rows, which ascend.
RowFile Without(const RowFile& file, std::span<const uint32_t> rows);

// Which of a file's live rows lies at `position` among all of them.
uint32_t LiveRow(std::span<const int64_t> deleted, int64_t position);

// A row, within some list of files. Only live rows are counted.
struct Place {
  uint32_t file = 0;
  uint32_t row = 0;

  auto operator<=>(const Place&) const = default;
};

// A small value for each row of a list of files. A file whose rows are all alike costs nothing.
template <class Mark>
class RowMarks {
 public:
  RowMarks() = default;
  explicit RowMarks(std::span<const RowFile> files) {
    for (const RowFile& file : files) files_.push_back({.rows = file.rows});
  }

  Mark Get(Place place) const {
    const FileMarks& file = files_[place.file];
    return file.each.empty() ? file.all : file.each[place.row];
  }

  void Set(Place place, Mark mark) {
    FileMarks& file = files_[place.file];
    if (file.each.empty()) file.each.assign(file.rows, file.all);
    file.each[place.row] = mark;
  }

  void SetFile(size_t file, Mark mark) { files_[file] = {.rows = files_[file].rows, .all = mark}; }

  int64_t Count(size_t file, Mark mark) const {
    const FileMarks& marks = files_[file];
    if (marks.each.empty()) return marks.all == mark ? marks.rows : 0;
    return std::count(marks.each.begin(), marks.each.end(), mark);
  }

  bool Any(size_t file, Mark mark) const {
    return files_[file].rows > 0 &&
           AnyAmong({static_cast<uint32_t>(file), 0}, files_[file].rows, mark);
  }

  bool AnyAmong(Place first, int64_t rows, Mark mark) const {
    const FileMarks& marks = files_[first.file];
    if (marks.each.empty()) return marks.all == mark;
    const auto begin = marks.each.begin() + first.row;
    return std::find(begin, begin + rows, mark) != begin + rows;
  }

  // Among the `rows` rows from `first` on, the offsets of those that have `mark`.
  std::vector<uint32_t> Find(Place first, int64_t rows, Mark mark) const {
    std::vector<uint32_t> offsets;
    for (uint32_t offset = 0; offset < rows; ++offset) {
      if (Get({first.file, first.row + offset}) == mark) offsets.push_back(offset);
    }
    return offsets;
  }

 private:
  struct FileMarks {
    int64_t rows = 0;
    Mark all{};
    std::vector<Mark> each;
  };

  std::vector<FileMarks> files_;
};

using RowSet = RowMarks<bool>;

// Gets each batch with the place of its first row.
using BatchVisitor = std::function<void(const Batch&, Place first)>;

// Reads one file in order. Refuses with `damaged_table` one that lacks the rows it should have.
// With `left_out`, it may pass over rows that are in that set.
void ScanFile(std::span<const RowFile> files, size_t file, std::span<const Column> columns,
              const BatchVisitor& visit, const RowSet* left_out = nullptr);

}  // namespace varve::datasets
