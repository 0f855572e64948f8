// Encoding batches as the bytes of one Parquet file, on the calling thread.
#pragma once

#include <arrow/buffer.h>

#include <span>
#include <vector>

#include "base/batch.h"
#include "delta/encoding.h"
#include "delta/value.h"

namespace parquet {
class FileMetaData;
}

namespace varve::delta {

struct ColumnLayout {
  Encoding encoding = Encoding::kDictionary;
  bool has_bounds = false;  // Whether the footer has statistics of it.
};

struct EncodedParquet {
  std::shared_ptr<arrow::Buffer> bytes;
  std::shared_ptr<parquet::FileMetaData> footer;
};

// The batches' arrays are viewed as `schema`'s types. Give no layouts, or one for each field of a
// schema that has no struct or map; a list ignores its own. Every page has a checksum, so that a
// rewrite never passes damage on. The footer holds no Arrow schema. A batch that ends after
// `row_group_edge` rows in all ends its row group too.
EncodedParquet EncodeParquet(const std::shared_ptr<arrow::Schema>& schema,
                             std::span<const Batch> batches, std::span<const ColumnLayout> layouts,
                             int64_t row_group_edge = -1);

// The least and greatest value of a column, if the footer has them for every row group with a
// value.
std::optional<Bounds> FooterBounds(const parquet::FileMetaData& footer, int column);

}  // namespace varve::delta
