// Making a data file: from rows, or from another file. Each column is summarized for the log.
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/pipeline.h"
#include "delta/batch_size.h"
#include "delta/data_file_copy.h"
#include "delta/parquet_reader.h"
#include "delta/parquet_writer.h"
#include "delta/paths.h"
#include "delta/row_groups.h"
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

std::shared_ptr<arrow::Field> StoredAs(const Column& column, bool nullable) {
  return arrow::field(column.name, ArrowType(StoredType(column.type)), nullable);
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

DataFile Store(const Table& table, std::string_view name, std::string_view bytes, std::string stats,
               Instant now) {
  table.storage->Put(KeyOf(table, name), bytes);
  return {.path = PercentEncode(name),
          .size = std::ssize(bytes),
          .modified_ms = FloorDivide(now.micros, 1000),
          .stats = std::move(stats),
          .tags = {{std::string(kChecksumTag), Checksum(bytes)}}};
}

}  // namespace

DataFile WriteDataFile(const Table& table, std::string_view name, std::span<const Column> columns,
                       std::span<const Batch> batches, std::span<const size_t> always_summarized,
                       Instant now) {
  const std::vector<Encoding> encodings = ChooseEncodings(columns, batches);
  std::vector<Summary> summaries;
  arrow::FieldVector fields;
  std::vector<ColumnLayout> layouts;
  for (int at = 0; at < std::ssize(columns); ++at) {
    const Type& type = columns[at].type;
    std::vector<Array> arrays;
    for (const Batch& batch : batches) arrays.push_back(batch->column(at));
    const Summary& summary = summaries.emplace_back(Summarize(arrays, type));
    // A column with no null is written as required, which spares a level for every value.
    fields.push_back(StoredAs(columns[at], summary.nulls > 0));
    layouts.push_back({encodings[at], HasSafeFooterBounds(summary)});
  }
  const EncodedParquet encoded = EncodeParquet(arrow::schema(std::move(fields)), batches, layouts);
  for (size_t at = 0; at < columns.size(); ++at) {
    if (summaries[at].longest_text)
      summaries[at].bounds = FooterBounds(*encoded.footer, static_cast<int>(at));
  }
  int64_t rows = 0;
  for (const Batch& batch : batches) rows += batch->num_rows();
  return Store(table, name, std::string_view(*encoded.bytes),
               StatisticsText(rows, columns, summaries,
                              SummarizedPositions(columns.size(), always_summarized)),
               now);
}

std::optional<DataFile> CopyDataFileWithout(const Table& table, std::string_view name,
                                            std::span<const Column> columns, const Table& from,
                                            const DataFile& file,
                                            std::span<const uint32_t> unwanted,
                                            std::span<const size_t> always_summarized,
                                            Instant now) {
  if (file.deletion_vector || ChecksumOf(file).empty()) return std::nullopt;
  const std::vector<int64_t> edges = ParquetReader(from, StorageKey(from, file)).RowGroupEdges();
  const auto loses_rows = [&](int64_t first, int64_t rows) {
    const auto next = std::ranges::lower_bound(unwanted, first);
    return next != unwanted.end() && *next < first + rows;
  };
  std::vector<std::optional<RowGroups::Replacement>> replacements(edges.size() - 1);
  for (size_t group = 0; group < replacements.size(); ++group) {
    if (loses_rows(edges[group], edges[group + 1] - edges[group])) replacements[group].emplace();
  }
  if (std::ranges::all_of(replacements, [](const auto& any) { return any.has_value(); }))
    return std::nullopt;

  RowGroups groups(ReadWholeFile(from, file));
  const std::vector<RowGroups::StoredColumn> stored = groups.columns();
  if (!std::ranges::equal(stored, columns, {}, &RowGroups::StoredColumn::name, &Column::name)) {
    return std::nullopt;
  }
  arrow::FieldVector fields;
  std::vector<ColumnLayout> layouts;
  for (int at = 0; at < std::ssize(columns); ++at) {
    if (!groups.Nulls(at)) return std::nullopt;
    fields.push_back(StoredAs(columns[at], stored[at].nullable));
    layouts.push_back(stored[at].layout);
  }

  // Each batch becomes a row group, so that even one group is encoded on several cores.
  std::vector<std::pair<Batch, int64_t>> batches;
  ScanDataFile(from, file, columns, loses_rows,
               [&](const Batch& batch, int64_t first) { batches.emplace_back(batch, first); });
  const auto schema = arrow::schema(std::move(fields));
  RowGroups::Replacement encoded(batches.size());
  ForEachInParallel(batches.size(), [&](size_t i) {
    const std::vector<Batch> kept = RowsBut(batches[i].first, batches[i].second, unwanted);
    if (!kept.empty()) encoded[i] = EncodeParquet(schema, kept, layouts).bytes;
  });
  for (size_t i = 0; i < batches.size(); ++i) {
    const auto group = std::ranges::upper_bound(edges, batches[i].second) - edges.begin() - 1;
    if (encoded[i]) replacements[group]->push_back(encoded[i]);
  }
  groups.Replace(replacements);

  std::vector<Summary> summaries(columns.size());
  for (int at = 0; at < std::ssize(columns); ++at) {
    summaries[at] = {.nulls = groups.Nulls(at).value(), .bounds = groups.BoundsOf(at)};
  }
  return Store(table, name, groups.bytes(),
               StatisticsText(edges.back() - std::ssize(unwanted), columns, summaries,
                              SummarizedPositions(columns.size(), always_summarized)),
               now);
}

}  // namespace varve::delta
