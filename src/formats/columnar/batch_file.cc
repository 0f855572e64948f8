#include "formats/columnar/batch_file.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace varve::formats {
namespace {

double UndoneBytes(const arrow::ArrayData& data) {
  double bytes = 0;
  for (const auto& buffer : data.buffers) bytes += buffer ? buffer->size() : 0;
  for (const auto& child : data.child_data) bytes += UndoneBytes(*child);
  if (data.dictionary && data.dictionary->length > 0) {
    bytes += UndoneBytes(*data.dictionary) / data.dictionary->length * data.length;
  }
  return bytes;
}

}  // namespace

int64_t BytesPerRow(const arrow::RecordBatch& batch) {
  double bytes = 0;
  for (const auto& column : batch.column_data()) bytes += UndoneBytes(*column);
  const double per_row = bytes / std::max<int64_t>(batch.num_rows(), 1);
  return static_cast<int64_t>(std::clamp<double>(per_row, 1, kBatchBytes));
}

}  // namespace varve::formats
