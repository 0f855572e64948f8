// Encoding batches as the bytes of one Parquet file, on the calling thread.
#pragma once

#include <arrow/buffer.h>

#include <span>
#include <vector>

#include "base/batch.h"
#include "delta/encoding.h"

namespace varve::delta {

struct ColumnLayout {
  Encoding encoding = Encoding::kDictionary;
  bool has_bounds = false;  // Whether the footer has statistics of it.
};

struct ParquetLayout {
  std::vector<ColumnLayout>
      columns;  // One for each field, or none. A nested field ignores its own.
  bool page_checksums = false;
};

// The batches' arrays are viewed as `schema`'s types. The footer holds no Arrow schema.
std::shared_ptr<arrow::Buffer> EncodeParquet(const std::shared_ptr<arrow::Schema>& schema,
                                             std::span<const Batch> batches,
                                             const ParquetLayout& layout);

}  // namespace varve::delta
