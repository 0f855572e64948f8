#include "formats/writer.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "formats/write/writers.h"

namespace varve::formats {

std::unique_ptr<Writer> MakeWriter(const WriteOptions& options, Columns columns, ByteSink sink) {
  switch (options.format) {
    case Format::kCsv:
    case Format::kTsv:
      return MakeDelimitedWriter(options, std::move(columns), std::move(sink));
    case Format::kJson:
    case Format::kJsonLines:
      return MakeJsonWriter(options.format, std::move(columns), std::move(sink));
    case Format::kParquet:
    case Format::kArrow:
      return MakeColumnarWriter(options, std::move(columns), std::move(sink));
    case Format::kXlsx:
      return MakeXlsxWriter(std::move(columns), std::move(sink));
  }
  std::unreachable();
}

std::optional<Format> FormatOfFileName(std::string_view name) {
  static constexpr auto kExtensions = std::to_array<std::pair<std::string_view, Format>>({
      {".csv", Format::kCsv},
      {".tsv", Format::kTsv},
      {".tab", Format::kTsv},
      {".json", Format::kJson},
      {".jsonl", Format::kJsonLines},
      {".ndjson", Format::kJsonLines},
      {".parquet", Format::kParquet},
      {".pq", Format::kParquet},
      {".arrow", Format::kArrow},
      {".feather", Format::kArrow},
      {".ipc", Format::kArrow},
      {".xlsx", Format::kXlsx},
  });
  const std::string lower = Lower(name);
  for (const auto& [extension, format] : kExtensions) {
    if (lower.ends_with(extension)) return format;
  }
  return std::nullopt;
}

}  // namespace varve::formats
