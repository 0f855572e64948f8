#include "delta/parquet_writer.h"

#include <arrow/array/array_base.h>
#include <arrow/chunked_array.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <cstring>

#include "delta/batch_size.h"

namespace varve::delta {
namespace {

// A row group ends with the batch that takes it to either of these.
constexpr int64_t kRowGroupRows = 120'000;
constexpr int64_t kRowGroupBytes = int64_t{32} * 1024 * 1024;
constexpr int64_t kValuesPerWrite = 4096;

void SetLayout(const std::string& name, const ColumnLayout& column,
               parquet::WriterProperties::Builder& properties) {
  if (column.has_bounds) properties.enable_statistics(name);
  if (column.encoding != Encoding::kDictionary) properties.disable_dictionary(name);
  if (column.encoding == Encoding::kDifferences) {
    properties.encoding(name, parquet::Encoding::DELTA_BINARY_PACKED);
  }
  if (column.encoding == Encoding::kPlain) {
    properties.compression(name, parquet::Compression::UNCOMPRESSED);
  }
}

std::shared_ptr<parquet::WriterProperties> PropertiesFor(const arrow::Schema& schema,
                                                         std::span<const ColumnLayout> layouts) {
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)
      ->disable_statistics()
      ->disable_write_page_index()
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::ColumnChunk)
      ->enable_store_decimal_as_integer()
      ->enable_page_checksum()
      ->write_batch_size(kValuesPerWrite);
  for (int at = 0; at < std::ssize(layouts); ++at) {
    const std::string& name = schema.field(at)->name();
    // Settings go by dotted path, which such a name could share with a list's items.
    if (!name.ends_with(".list.element")) SetLayout(name, layouts[at], properties);
  }
  return properties.build();
}

// Column by column, which keeps one encoder's state in the cache and no page in waiting.
void WriteRowGroup(const arrow::Schema& schema, std::span<const Batch> batches,
                   parquet::arrow::FileWriter& writer) {
  Check(writer.NewRowGroup());
  for (int at = 0; at < schema.num_fields(); ++at) {
    const std::shared_ptr<arrow::DataType>& type = schema.field(at)->type();
    std::vector<Array> arrays;
    for (const Batch& batch : batches) {
      const Array array = batch->column(at);
      arrays.push_back(array->type()->Equals(type) ? array : Check(array->View(type)));
    }
    Check(writer.WriteColumnChunk(std::make_shared<arrow::ChunkedArray>(std::move(arrays))));
  }
}

template <class Number>
Number Load(const std::string& bytes) {
  Number number{};
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof(number)));
  return number;
}

Value BoundOf(const std::string& bytes, parquet::Type::type type) {
  switch (type) {
    case parquet::Type::INT32:
      return Whole{Load<int32_t>(bytes)};
    case parquet::Type::INT64:
      return Whole{Load<int64_t>(bytes)};
    case parquet::Type::FLOAT:
      return double{Load<float>(bytes)};
    case parquet::Type::DOUBLE:
      return Load<double>(bytes);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY: {  // A long decimal, with its highest byte first.
      Whole number = bytes.front() < 0 ? -1 : 0;
      for (const char byte : bytes) number = number * 256 + static_cast<unsigned char>(byte);
      return number;
    }
    default:
      return bytes;
  }
}

}  // namespace

std::optional<Bounds> FooterBounds(const parquet::FileMetaData& footer, int column) {
  const parquet::Type::type type = footer.schema()->Column(column)->physical_type();
  std::optional<Bounds> bounds;
  for (int group = 0; group < footer.num_row_groups(); ++group) {
    const auto statistics = footer.RowGroup(group)->ColumnChunk(column)->statistics();
    if (statistics && statistics->num_values() == 0) continue;
    if (!statistics || !statistics->HasMinMax()) return std::nullopt;
    const Bounds own{BoundOf(statistics->EncodeMin(), type),
                     BoundOf(statistics->EncodeMax(), type)};
    bounds = bounds ? Bounds{std::min(bounds->min, own.min), std::max(bounds->max, own.max)} : own;
  }
  return bounds;
}

EncodedParquet EncodeParquet(const std::shared_ptr<arrow::Schema>& schema,
                             std::span<const Batch> batches, std::span<const ColumnLayout> layouts,
                             int64_t row_group_edge) {
  std::vector<Batch> slices;
  int64_t plain_bytes = 0;
  for (const Batch& batch : batches) {
    AppendSlices(batch, slices);
    plain_bytes += BytesOf(*batch);
  }
  // Room for most files, so that the output is seldom copied to grow.
  const auto output = Check(arrow::io::BufferOutputStream::Create(plain_bytes / 2 + 4096));
  const auto writer = Check(parquet::arrow::FileWriter::Open(
      *schema, arrow::default_memory_pool(), output, PropertiesFor(*schema, layouts)));
  int64_t written = 0;
  for (auto next = slices.begin(); next != slices.end();) {
    const auto first = next;
    for (int64_t rows = 0, bytes = 0;
         next != slices.end() && rows < kRowGroupRows && bytes < kRowGroupBytes;) {
      rows += (*next)->num_rows();
      bytes += BytesOf(**next);
      written += (*next++)->num_rows();
      if (written == row_group_edge) break;
    }
    WriteRowGroup(*schema, {first, next}, *writer);
  }
  Check(writer->Close());
  return {Check(output->Finish()), writer->metadata()};
}

}  // namespace varve::delta
