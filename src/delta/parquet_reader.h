// Reading one Parquet file of a table, on the calling thread.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/batch.h"
#include "delta/table.h"

namespace parquet::arrow {
class FileReader;
}

namespace varve::delta {

// Every call refuses a missing or unreadable file with `damaged_table`.
class ParquetReader {
 public:
  ParquetReader(const Table& table, const std::string& key);
  ~ParquetReader();

  const std::string& location() const { return location_; }
  const arrow::FieldVector& fields() const { return fields_; }
  int64_t rows() const;

  // The number of each row group's first row, and then that of all rows.
  std::vector<int64_t> RowGroupEdges() const;

  // Whether Spark wrote the file in its old calendar, which is Julian before October 1582.
  bool HasHybridCalendar() const;

  // Chooses the fields to read, by ascending position. Batches get fewer rows to leave room for
  // the bytes that the caller will add to each.
  void Select(std::span<const int> positions, int64_t added_row_bytes = 0);

  // From now on, passes over each row group of whose rows `wanted` says false.
  void Want(std::function<bool(int64_t first, int64_t rows)> wanted) {
    wanted_ = std::move(wanted);
  }

  // Passes over each row group whose footer shows that every chosen field is null throughout.
  void PassOverNullRowGroups() { wants_null_groups_ = false; }

  // How many rows have been read or passed over.
  int64_t position() const { return position_; }

  // The next rows, about kBatchBytes of them if their row group is even. Null at the end.
  Batch Next();

 private:
  void StartRowGroup();
  void CheckRead(const arrow::Status& status) const;
  void Guard(const auto& step) const;

  std::string location_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  arrow::FieldVector fields_;
  std::vector<int> leaves_;
  int64_t added_row_bytes_ = 0;
  int next_row_group_ = 0;
  std::function<bool(int64_t, int64_t)> wanted_;
  int64_t position_ = 0;
  bool wants_null_groups_ = true;
  int64_t rows_left_in_group_ = 0;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

}  // namespace varve::delta
