#include "delta/parquet_reader.h"

#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/size_statistics.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "delta/batch_size.h"
#include "delta/refusals.h"

namespace varve::delta {
namespace {

constexpr int64_t kReadBufferBytes = int64_t{64} * 1024;
constexpr int kValueBytes = 8;

void AppendLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) AppendLeaves(child, leaves);
}

size_t LongestDictionaryEntry(parquet::RowGroupReader& group, int leaf) {
  const auto pages = group.GetColumnPageReader(leaf);
  const std::shared_ptr<parquet::Page> page = pages->NextPage();
  if (!page || page->type() != parquet::PageType::DICTIONARY_PAGE) return 0;
  const std::string_view entries(*page->buffer());
  size_t longest = 0;
  uint32_t length = 0;
  for (size_t at = 0; at + sizeof(length) <= entries.size(); at += sizeof(length) + length) {
    std::memcpy(&length, entries.data() + at, sizeof(length));
    longest = std::max<size_t>(longest, length);
  }
  return longest;
}

// A dictionary can make a column far larger in memory than in its file. The answer is a double
// so that no footer can overflow it.
double DecodedBytes(parquet::RowGroupReader& group, int leaf) {
  const auto chunk = group.metadata()->ColumnChunk(leaf);
  const auto values = static_cast<double>(chunk->num_values());
  if (chunk->type() != parquet::Type::BYTE_ARRAY) {
    return values * std::max(kValueBytes, group.metadata()->schema()->Column(leaf)->type_length());
  }
  if (const auto sizes = chunk->size_statistics();
      sizes && sizes->unencoded_byte_array_data_bytes) {
    return values * kValueBytes + static_cast<double>(*sizes->unencoded_byte_array_data_bytes);
  }
  return values * static_cast<double>(kValueBytes + LongestDictionaryEntry(group, leaf)) +
         static_cast<double>(chunk->total_uncompressed_size());
}

// A value at level 0 has a null at the top of its path, if that is optional.
bool IsNullThroughout(parquet::RowGroupReader& group, int leaf) {
  const auto sizes = group.metadata()->ColumnChunk(leaf)->size_statistics();
  return sizes && !sizes->definition_level_histogram.empty() &&
         group.metadata()->schema()->GetColumnRoot(leaf)->is_optional() &&
         sizes->definition_level_histogram.front() == group.metadata()->num_rows();
}

}  // namespace

void ParquetReader::CheckRead(const arrow::Status& status) const {
  if (status.ok()) return;
  // Parquet calls bad bytes an I/O error too, but only the system's errors carry a detail.
  if (status.IsOutOfMemory() || (status.IsIOError() && status.detail())) Check(status);
  throw Damaged(location_, "cannot be read as Parquet: " + Shorten(Trim(status.message()), 200));
}

// The Parquet library reports some failures as a status and throws others.
void ParquetReader::Guard(const auto& step) const {
  try {
    step();
  } catch (const parquet::ParquetStatusException& failure) {
    CheckRead(failure.status());
  } catch (const parquet::ParquetException& failure) {
    CheckRead(arrow::Status::Invalid(failure.what()));
  }
}

ParquetReader::ParquetReader(const Table& table, const std::string& key)
    : location_(table.storage->Locate(key)) {
  std::shared_ptr<arrow::io::RandomAccessFile> input = table.storage->Open(key);
  if (!input) throw Damaged(location_, "is missing");
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_buffer_size(kReadBufferBytes);
  properties.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties arrow_properties;
  arrow_properties.set_pre_buffer(false);
  arrow_properties.set_arrow_extensions_enabled(false);
  // Nanoseconds would overflow outside the years 1677 to 2262.
  arrow_properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  Guard([&] {
    parquet::arrow::FileReaderBuilder builder;
    CheckRead(builder.Open(std::move(input), properties));
    CheckRead(builder.properties(arrow_properties)->Build(&file_));
  });
  for (const auto& field : file_->manifest().schema_fields) fields_.push_back(field.field);
}

ParquetReader::~ParquetReader() = default;

int64_t ParquetReader::rows() const { return file_->parquet_reader()->metadata()->num_rows(); }

std::vector<int64_t> ParquetReader::RowGroupEdges() const {
  const auto footer = file_->parquet_reader()->metadata();
  std::vector<int64_t> edges(footer->num_row_groups() + 1);
  for (int group = 0; group < footer->num_row_groups(); ++group) {
    edges[group + 1] = edges[group] + footer->RowGroup(group)->num_rows();
  }
  return edges;
}

bool ParquetReader::HasHybridCalendar() const {
  const auto notes = file_->parquet_reader()->metadata()->key_value_metadata();
  return notes && (notes->Contains("org.apache.spark.legacyDateTime") ||
                   notes->Contains("org.apache.spark.legacyINT96") ||
                   notes->Get("org.apache.spark.version").ValueOr("").starts_with("2."));
}

void ParquetReader::Select(std::span<const int> positions, int64_t added_row_bytes) {
  for (const int at : positions) AppendLeaves(file_->manifest().schema_fields[at], leaves_);
  added_row_bytes_ = added_row_bytes;
}

void ParquetReader::StartRowGroup() {
  const int number = next_row_group_++;
  const auto group = file_->parquet_reader()->RowGroup(number);
  rows_left_in_group_ = group->metadata()->num_rows();
  if (rows_left_in_group_ < 0 || rows_left_in_group_ > rows() - position_) {
    throw Damaged(location_, "does not hold the rows that its footer counts");
  }
  const auto is_null = [&](int leaf) { return IsNullThroughout(*group, leaf); };
  if ((wanted_ && !wanted_(position_, rows_left_in_group_)) ||
      (!wants_null_groups_ && std::ranges::all_of(leaves_, is_null)))
    position_ += std::exchange(rows_left_in_group_, 0);
  if (rows_left_in_group_ == 0) return;
  double row_bytes = static_cast<double>(added_row_bytes_);
  for (const int leaf : leaves_) {
    row_bytes += DecodedBytes(*group, leaf) / static_cast<double>(rows_left_in_group_);
  }
  const auto rows = static_cast<int64_t>(kBatchBytes / std::max(1.0, row_bytes));
  file_->set_batch_size(std::clamp<int64_t>(rows, 1, kBatchRows));
  auto batches = file_->GetRecordBatchReader({number}, leaves_);
  CheckRead(batches.status());
  batches_ = std::move(batches).ValueUnsafe();
}

Batch ParquetReader::Next() {
  Batch batch;
  Guard([&] {
    while (rows_left_in_group_ == 0 && next_row_group_ < file_->num_row_groups()) StartRowGroup();
    if (rows_left_in_group_ == 0) return;
    CheckRead(batches_->ReadNext(&batch));
    if (!batch || batch->num_rows() > rows_left_in_group_) {
      throw Damaged(location_, "does not hold the rows that its footer counts");
    }
    CheckRead(batch->Validate());
    rows_left_in_group_ -= batch->num_rows();
    position_ += batch->num_rows();
  });
  return batch;
}

}  // namespace varve::delta
