#include "delta/batch_size.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>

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

}  // namespace varve::delta
