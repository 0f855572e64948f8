// WriteDataFile: summarizes each column, chooses its layout, encodes, and stores.
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/checksum.h"
#include "delta/data_file.h"
#include "delta/parquet_writer.h"
#include "delta/paths.h"
#include "delta/statistics_json.h"
#include "delta/summary.h"

namespace varve::delta {
namespace {

constexpr size_t kSummarizedColumns = 32;

// Past this Arrow drops one of a footer's two bounds, and some readers take that one for empty.
constexpr int32_t kLongestFooterBound = 4096;

Type StoredType(const Type& type) {
  if (type.kind() == Type::kList) return Type::List(StoredType(type.element()));
  return type.kind() == Type::kTime ? Type::kInt64 : type;
}

// A footer's bounds would leave out NaN, so a number without bounds has none there either.
bool HasSafeFooterBounds(const Summary& summary) {
  return summary.longest_text ? summary.longest_text <= kLongestFooterBound
                              : summary.bounds.has_value();
}

std::vector<size_t> SummarizedPositions(size_t columns, std::span<const size_t> always) {
  std::vector<size_t> positions;
  for (size_t at = 0; at < columns; ++at) {
    if (at < kSummarizedColumns || std::ranges::contains(always, at)) positions.push_back(at);
  }
  return positions;
}

}  // namespace

DataFile WriteDataFile(const Table& table, std::string_view name, std::span<const Column> columns,
                       std::span<const Batch> batches, std::span<const size_t> always_summarized,
                       Instant now) {
  std::vector<Summary> summaries;
  arrow::FieldVector fields;
  std::vector<ColumnLayout> layouts;
  for (int at = 0; at < std::ssize(columns); ++at) {
    const Type& type = columns[at].type;
    std::vector<Array> arrays;
    for (const Batch& batch : batches) arrays.push_back(batch->column(at));
    const Summary& summary = summaries.emplace_back(Summarize(arrays, type));
    // A column with no null is written as required, which spares a level for every value.
    fields.push_back(
        arrow::field(columns[at].name, ArrowType(StoredType(type)), summary.nulls > 0));
    layouts.push_back({ChooseEncoding(arrays, type), HasSafeFooterBounds(summary)});
  }
  const EncodedParquet encoded = EncodeParquet(arrow::schema(std::move(fields)), batches, layouts);
  for (size_t at = 0; at < columns.size(); ++at) {
    if (summaries[at].longest_text) summaries[at].bounds = encoded.text_bounds[at];
  }
  const std::string_view bytes(*encoded.bytes);
  table.storage->Put(KeyOf(table, name), bytes);

  int64_t rows = 0;
  for (const Batch& batch : batches) rows += batch->num_rows();
  return {.path = PercentEncode(name),
          .size = std::ssize(bytes),
          .modified_ms = FloorDivide(now.micros, 1000),
          .stats = StatisticsText(rows, columns, summaries,
                                  SummarizedPositions(columns.size(), always_summarized)),
          .tags = {{std::string(kChecksumTag), Checksum(bytes)}}};
}

}  // namespace varve::delta
