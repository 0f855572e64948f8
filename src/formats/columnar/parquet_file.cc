// OpenParquetFile. Arrow decodes the file, and two types that it misreads are put right here.
#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>

#include <algorithm>
#include <cstring>

#include "base/calendar.h"
#include "base/pipeline.h"
#include "formats/columnar/batch_file.h"

namespace varve::formats {
namespace {

using Data = std::shared_ptr<arrow::ArrayData>;
using parquet::arrow::SchemaField;

// A file does not say how large its rows are once decoded, so batches start small and grow.
constexpr int64_t kFirstBatchRows = 1024;

// An INT96 is a Julian day and the nanoseconds since its start.
struct Int96Time {
  int64_t micros;
  int64_t nanos;  // Beyond those.
};

Int96Time DecodeInt96(const parquet::Int96& raw) {
  constexpr int64_t kJulianDayOf1970 = 2'440'588;
  int64_t nanos = 0;
  std::memcpy(&nanos, raw.value, sizeof(nanos));
  const int64_t days = static_cast<int32_t>(raw.value[2]) - kJulianDayOf1970;
  // Spark lets this sum wrap around when it writes a far year, so it must wrap back.
  const uint64_t micros = static_cast<uint64_t>(days) * kMicrosPerDay + nanos / 1000;
  return {.micros = static_cast<int64_t>(micros), .nanos = nanos % 1000};
}

// Arrow gives INT96 either in nanoseconds, which overflow outside 1677 to 2262, or in microseconds,
// dropping the rest in silence. This takes whichever unit holds all of the next `rows`.
Data ReadInt96(parquet::internal::RecordReader& reader, int64_t rows, const Data& rounded) {
  reader.Reset();
  for (int64_t read = 1; rows > 0 && read > 0; rows -= read) read = reader.ReadRecords(rows);
  if (reader.values_written() != rounded->length) throw std::runtime_error("a column is cut short");
  const std::shared_ptr<arrow::Buffer> valid = reader.ReleaseIsValid();
  const auto* raw = reinterpret_cast<const parquet::Int96*>(reader.values());
  std::vector<Int96Time> times(rounded->length);
  for (int64_t i = 0; i < rounded->length; ++i) {
    if (!valid || arrow::bit_util::GetBit(valid->data(), i)) times[i] = DecodeInt96(raw[i]);
  }
  const bool in_nanos = std::ranges::any_of(times, [](Int96Time time) { return time.nanos != 0; });
  std::vector<int64_t> ticks;
  ticks.reserve(times.size());
  for (const Int96Time time : times) {
    const __int128_t count = in_nanos ? __int128_t{time.micros} * 1000 + time.nanos : time.micros;
    if (count != static_cast<int64_t>(count)) {
      throw std::runtime_error("a column has both nanoseconds and years outside 1677 to 2262");
    }
    ticks.push_back(static_cast<int64_t>(count));
  }
  Data exact = rounded->Copy();
  exact->type = arrow::timestamp(in_nanos ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO, "UTC");
  exact->buffers[1] = arrow::Buffer::FromVector(std::move(ticks));
  return exact;
}

// The same container around children whose types may have changed.
std::shared_ptr<arrow::DataType> TypeAround(const arrow::ArrayData& data) {
  arrow::FieldVector fields;
  for (size_t i = 0; i < data.child_data.size(); ++i) {
    fields.push_back(data.type->field(static_cast<int>(i))->WithType(data.child_data[i]->type));
  }
  switch (data.type->id()) {
    case arrow::Type::STRUCT:
      return arrow::struct_(fields);
    case arrow::Type::MAP:
      return std::make_shared<arrow::MapType>(fields[0]);
    case arrow::Type::LARGE_LIST:
      return arrow::large_list(fields[0]);
    case arrow::Type::FIXED_SIZE_LIST:
      return arrow::fixed_size_list(
          fields[0], static_cast<const arrow::FixedSizeListType&>(*data.type).list_size());
    default:
      return arrow::list(fields[0]);
  }
}

std::unique_ptr<parquet::arrow::FileReader> OpenReader(const std::filesystem::path& path) {
  parquet::ReaderProperties bytes;
  bytes.enable_buffered_stream();
  bytes.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties values;
  values.set_pre_buffer(false);
  values.set_arrow_extensions_enabled(true);
  values.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return Decoded(parquet::arrow::FileReader::Make(
      arrow::default_memory_pool(),
      parquet::ParquetFileReader::OpenFile(path, /*memory_map=*/false, bytes), values));
}

// Decodes a batch's columns in parallel, so that even one huge row group uses every core and
// little memory.
class ParquetFile : public BatchFile {
 public:
  explicit ParquetFile(const std::filesystem::path& path)
      : reader_(OpenReader(path)), metadata_(reader_->parquet_reader()->metadata()) {
    if (metadata_->is_encryption_algorithm_set()) throw std::runtime_error("it is encrypted");
  }

  Batch Empty() override {
    std::vector<Array> arrays;
    for (const SchemaField& field : fields()) {
      const Array none = Decoded(arrow::MakeArrayOfNull(field.field->type(), 0));
      arrays.push_back(arrow::MakeArray(Corrected(field, none->data(), 0)));
    }
    return Assemble(std::move(arrays), 0);
  }

  Batch Next() override {
    while (rows_left_in_group_ <= 0) {
      if (next_group_ == metadata_->num_row_groups()) return nullptr;
      StartGroup(next_group_++);
    }
    const int64_t rows = std::min(rows_left_in_group_, batch_rows_);
    std::vector<Array> arrays(columns_.size());
    const auto read = [&](size_t i) { arrays[i] = ReadColumn(i, rows); };
    if (rows >= kFirstBatchRows) {
      ForEachInParallel(columns_.size(), read);
    } else {
      for (size_t i = 0; i < columns_.size(); ++i) read(i);
    }
    Batch batch = Assemble(std::move(arrays), rows);
    Decoded(batch->Validate());
    rows_left_in_group_ -= rows;
    rows_read_ += rows;
    batch_rows_ = std::min({kBatchBytes / BytesPerRow(*batch), 8 * batch_rows_, kBatchRows});
    return batch;
  }

  double progress() const override { return 1.0 * rows_read_ / metadata_->num_rows(); }

 private:
  const std::vector<SchemaField>& fields() const { return reader_->manifest().schema_fields; }

  void StartGroup(int group) {
    if (columns_.empty()) {
      columns_.resize(fields().size());
      for (int i = 0; i < std::ssize(columns_); ++i) Decoded(reader_->GetColumn(i, &columns_[i]));
    }
    const auto row_group = reader_->parquet_reader()->RowGroup(group);
    rows_left_in_group_ = row_group->metadata()->num_rows();
    if (rows_left_in_group_ <= 0) return;
    const int64_t stored_per_row = row_group->metadata()->total_byte_size() / rows_left_in_group_;
    batch_rows_ =
        std::clamp<int64_t>(kBatchBytes / std::max<int64_t>(stored_per_row, 1), 1, batch_rows_);
    int96_readers_.resize(metadata_->num_columns());
    for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) {
      if (metadata_->schema()->Column(leaf)->physical_type() == parquet::Type::INT96) {
        int96_readers_[leaf] = row_group->RecordReader(leaf);
      }
    }
  }

  Array ReadColumn(size_t i, int64_t rows) {
    std::shared_ptr<arrow::ChunkedArray> chunks;
    Decoded(columns_[i]->NextBatch(rows, &chunks));
    if (chunks->length() != rows) throw std::runtime_error("a column is cut short");
    const Array values = chunks->num_chunks() == 1 ? chunks->chunk(0)
                                                   : Decoded(arrow::Concatenate(chunks->chunks()));
    return arrow::MakeArray(Corrected(fields()[i], values->data(), rows));
  }

  Data Corrected(const SchemaField& field, const Data& data, int64_t rows) {
    Data copy = data->Copy();
    if (field.is_leaf()) {
      const parquet::ColumnDescriptor& leaf = *metadata_->schema()->Column(field.column_index);
      if (leaf.logical_type()->is_enum() && data->type->id() == arrow::Type::BINARY) {
        copy->type = arrow::utf8();
      } else if (leaf.physical_type() == parquet::Type::INT96 &&
                 data->type->id() == arrow::Type::TIMESTAMP) {
        if (rows > 0) return ReadInt96(*int96_readers_[field.column_index], rows, data);
        copy->type = ArrowType(Type::kTimestamp);
      }
    } else if (!field.children.empty() && data->type->id() != arrow::Type::EXTENSION) {
      for (size_t i = 0; i < field.children.size(); ++i) {
        copy->child_data.at(i) = Corrected(field.children[i], data->child_data.at(i), rows);
      }
      copy->type = TypeAround(*copy);
    }
    return copy;
  }

  Batch Assemble(std::vector<Array> arrays, int64_t rows) const {
    arrow::FieldVector schema;
    for (size_t i = 0; i < arrays.size(); ++i) {
      schema.push_back(fields()[i].field->WithType(arrays[i]->type()));
    }
    return arrow::RecordBatch::Make(arrow::schema(std::move(schema)), rows, std::move(arrays));
  }

  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns_;
  std::vector<std::shared_ptr<parquet::internal::RecordReader>> int96_readers_;  // By leaf.
  int next_group_ = 0;
  int64_t rows_left_in_group_ = 0;
  int64_t rows_read_ = 0;
  int64_t batch_rows_ = kFirstBatchRows;
};

}  // namespace

std::unique_ptr<BatchFile> OpenParquetFile(const std::filesystem::path& path) {
  return std::make_unique<ParquetFile>(path);
}

}  // namespace varve::formats
