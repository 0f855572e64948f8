#include "delta/row_groups.h"

#include <arrow/io/memory.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include "base/error.h"

namespace varve::delta {
namespace {

constexpr int64_t kMagicBytes = 4;

std::shared_ptr<parquet::FileMetaData> FooterOf(std::string_view file) {
  const auto view = std::make_shared<arrow::Buffer>(file);
  return parquet::ReadMetaData(std::make_shared<arrow::io::BufferReader>(view));
}

Encoding EncodingOf(const parquet::ColumnChunkMetaData& chunk) {
  if (chunk.compression() == parquet::Compression::UNCOMPRESSED) return Encoding::kPlain;
  if (chunk.has_dictionary_page()) return Encoding::kDictionary;
  return std::ranges::contains(chunk.encodings(), parquet::Encoding::DELTA_BINARY_PACKED)
             ? Encoding::kDifferences
             : Encoding::kCompressed;
}

void Describe(const parquet::ColumnChunkMetaData& chunk, int64_t shift,
              parquet::ColumnChunkMetaDataBuilder& described) {
  if (const auto statistics = chunk.encoded_statistics()) {
    statistics->set_is_signed(described.descr()->sort_order() == parquet::SortOrder::SIGNED);
    described.SetStatistics(*statistics);
  }
  if (const auto sizes = chunk.size_statistics()) described.SetSizeStatistics(*sizes);
  std::map<parquet::Encoding::type, int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, int32_t> data_pages;
  for (const auto& [kind, encoding, count] : chunk.encoding_stats()) {
    (kind == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[encoding] = count;
  }
  const bool has_dictionary = chunk.has_dictionary_page();
  described.Finish(chunk.num_values(), has_dictionary ? chunk.dictionary_page_offset() + shift : 0,
                   -1, chunk.data_page_offset() + shift, chunk.total_compressed_size(),
                   chunk.total_uncompressed_size(), has_dictionary,
                   has_dictionary && data_pages.size() > 1, dictionary_pages, data_pages);
}

// Gives the bytes of the group, which is to lie at `offset`.
int64_t Describe(const parquet::RowGroupMetaData& group, int64_t offset,
                 parquet::FileMetaDataBuilder& footer) {
  parquet::RowGroupMetaDataBuilder& described = *footer.AppendRowGroup();
  described.set_num_rows(group.num_rows());
  for (int column = 0; column < group.num_columns(); ++column) {
    Describe(*group.ColumnChunk(column), offset - group.file_offset(),
             *described.NextColumnChunk());
  }
  described.Finish(group.total_byte_size());
  return group.total_compressed_size();
}

// The builder takes each column's codec from these.
std::shared_ptr<parquet::WriterProperties> CodecsOf(const parquet::FileMetaData& footer) {
  parquet::WriterProperties::Builder properties;
  const auto group = footer.RowGroup(0);
  for (int column = 0; column < footer.num_columns(); ++column) {
    const auto chunk = group->ColumnChunk(column);
    properties.compression(chunk->path_in_schema(), chunk->compression());
  }
  return properties.build();
}

}  // namespace

RowGroups::RowGroups(std::string bytes) : bytes_(std::move(bytes)), footer_(FooterOf(bytes_)) {}

std::vector<RowGroups::StoredColumn> RowGroups::columns() const {
  std::vector<StoredColumn> columns;
  if (footer_->num_row_groups() == 0) return columns;
  const auto group = footer_->RowGroup(0);
  for (int column = 0; column < footer_->num_columns(); ++column) {
    const parquet::schema::Node& root = *footer_->schema()->GetColumnRoot(column);
    const auto chunk = group->ColumnChunk(column);
    columns.push_back(
        {root.name(), root.is_optional(), {EncodingOf(*chunk), chunk->is_stats_set()}});
  }
  return columns;
}

void RowGroups::Replace(std::span<const std::optional<Replacement>> replacements) {
  const auto footer = parquet::FileMetaDataBuilder::Make(footer_->schema(), CodecsOf(*footer_));
  int64_t end = kMagicBytes;
  for (int at = 0; at < std::ssize(replacements); ++at) {
    const auto group = footer_->RowGroup(at);
    if (!replacements[at]) {
      end += Describe(*group, end, *footer);
      continue;
    }
    std::string pages;
    for (const auto& file : *replacements[at]) {
      const auto theirs = FooterOf(std::string_view(*file));
      Invariant(theirs->schema()->Equals(*footer_->schema()), "row groups share one schema");
      int64_t size = 0;
      for (int part = 0; part < theirs->num_row_groups(); ++part) {
        size += Describe(*theirs->RowGroup(part), end + std::ssize(pages) + size, *footer);
      }
      pages += std::string_view(*file).substr(kMagicBytes, size);
    }
    bytes_.replace(end, group->total_compressed_size(), pages);
    end += std::ssize(pages);
  }
  const auto ending = Check(arrow::io::BufferOutputStream::Create());
  parquet::WriteFileMetaData(*footer->Finish(), ending.get());
  bytes_.replace(end, std::string::npos, std::string_view(*Check(ending->Finish())));
  footer_ = FooterOf(bytes_);
}

std::optional<int64_t> RowGroups::Nulls(int column) const {
  if (!footer_->schema()->GetColumnRoot(column)->is_optional()) return 0;
  int64_t nulls = 0;
  for (int group = 0; group < footer_->num_row_groups(); ++group) {
    const auto sizes = footer_->RowGroup(group)->ColumnChunk(column)->size_statistics();
    if (!sizes || sizes->definition_level_histogram.empty()) return std::nullopt;
    nulls += sizes->definition_level_histogram.front();
  }
  return nulls;
}

}  // namespace varve::delta
