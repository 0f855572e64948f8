// A Parquet file of ours, held whole, in which row groups can be replaced while the others keep
// their bytes. It decodes no page.
#pragma once

#include <arrow/buffer.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "delta/parquet_writer.h"

namespace parquet {
class FileMetaData;
}

namespace varve::delta {

class RowGroups {
 public:
  struct StoredColumn {
    std::string name;
    bool nullable = false;
    ColumnLayout layout;
  };

  // Whole files, from EncodeParquet with columns(). With none, the group is left out.
  using Replacement = std::vector<std::shared_ptr<arrow::Buffer>>;

  // The bytes are as EncodeParquet gave them, for a schema with no struct or map.
  explicit RowGroups(std::string bytes);

  std::vector<StoredColumn> columns() const;

  // Takes one entry for each group; nothing keeps it as it is.
  void Replace(std::span<const std::optional<Replacement>> replacements);

  std::string_view bytes() const { return bytes_; }

  // Both are from the footer. Nothing where it does not say.
  std::optional<int64_t> Nulls(int column) const;
  std::optional<Bounds> BoundsOf(int column) const { return FooterBounds(*footer_, column); }

 private:
  std::string bytes_;
  std::shared_ptr<parquet::FileMetaData> footer_;
};

}  // namespace varve::delta
