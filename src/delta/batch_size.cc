#include "delta/batch_size.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <numeric>

namespace varve::delta {
namespace {

int64_t BytesOfRows(const arrow::ArrayData& data, int64_t first, int64_t rows) {
  if (rows == 0) return 0;
  const arrow::Type::type id = data.type->id();
  if (id == arrow::Type::STRUCT) {
    int64_t bytes = 0;
    for (const auto& child : data.child_data)
      bytes += BytesOfRows(*child, data.offset + first, rows);
    return bytes;
  }
  const bool is_nested = id == arrow::Type::LIST || id == arrow::Type::MAP;
  if (!is_nested && id != arrow::Type::STRING && id != arrow::Type::BINARY) {
    return rows * std::max(1, data.type->byte_width());
  }
  const int32_t* offsets = data.GetValues<int32_t>(1) + first;
  const int64_t items = offsets[rows] - offsets[0];
  return rows * int64_t{sizeof(int32_t)} +
         (is_nested ? BytesOfRows(*data.child_data[0], offsets[0], items) : items);
}

}  // namespace

int64_t BytesOf(const arrow::RecordBatch& batch) {
  int64_t bytes = 0;
  for (const auto& column : batch.column_data()) bytes += BytesOfRows(*column, 0, batch.num_rows());
  return bytes;
}

void AppendSlices(const Batch& batch, std::vector<Batch>& slices) {
  const int64_t rows = batch->num_rows();
  if (rows > kBatchRows || (rows > 1 && BytesOf(*batch) > kBatchBytes)) {
    AppendSlices(batch->Slice(0, rows / 2), slices);
    AppendSlices(batch->Slice(rows / 2), slices);
  } else if (rows > 0) {
    slices.push_back(batch);
  }
}

std::vector<Batch> RowsBut(const Batch& batch, int64_t first, std::span<const uint32_t> unwanted) {
  // Slices copy nothing, but short ones cost more to encode than copying them would.
  constexpr int64_t kRowsWorthASlice = 2048;
  const int64_t rows = batch->num_rows();
  const std::span<const uint32_t> holes(std::ranges::lower_bound(unwanted, first),
                                        std::ranges::lower_bound(unwanted, first + rows));
  std::vector<std::pair<int64_t, int64_t>> runs;
  int64_t next = 0;
  for (const uint32_t hole : holes) {
    if (hole - first > next) runs.emplace_back(next, hole - first);
    next = hole - first + 1;
  }
  if (next < rows) runs.emplace_back(next, rows);

  std::vector<Batch> kept;
  if (std::ssize(runs) <= 1 + rows / kRowsWorthASlice) {
    kept.reserve(runs.size());
    for (const auto& [begin, end] : runs) kept.push_back(batch->Slice(begin, end - begin));
    return kept;
  }
  std::vector<uint32_t> positions(rows - holes.size());
  auto at = positions.begin();
  for (const auto& [begin, end] : runs) {
    std::iota(at, at + (end - begin), begin);
    at += end - begin;
  }
  return {TakeRows(batch, positions)};
}

}  // namespace varve::delta
