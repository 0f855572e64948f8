#include "formats/open_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/byte_stream.h"
#include "formats/bytes/find_encoding.h"
#include "formats/columnar/columnar_source.h"
#include "formats/csv/csv_source.h"
#include "formats/json/json_source.h"
#include "formats/writer.h"
#include "formats/xlsx/xlsx_source.h"

namespace varve::formats {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 16 * limits::kKiB;

constexpr std::string_view kUnpack = "Unpack it, and load what it holds.";
constexpr std::string_view kConvert = "Save its rows as CSV, JSON, Parquet, Arrow or xlsx.";

// A kind of file that varve does not read.
struct Stranger {
  std::string_view signature;
  std::string_view what;
  std::string_view hint = kConvert;
  size_t offset = 0;
};

constexpr auto kBinaryStrangers = std::to_array<Stranger>({
    {"\x89PNG", "an image"},
    {"\xff\xd8\xff", "an image"},
    {"GIF8", "an image"},
    {"SQLite format 3", "a SQLite database"},
    {"DUCK", "a DuckDB database", kConvert, 8},
    {"Obj\x01", "an Avro file"},
    {"ORC", "an ORC file"},
    {"FEA1", "a Feather file of the first version"},
    {"\x1f\x8b", "compressed twice", kUnpack},
    {"\x28\xb5\x2f\xfd", "compressed twice", kUnpack},
    {"BZh", "compressed with bzip2", kUnpack},
    {"\xfd\x37zXZ", "compressed with xz", kUnpack},
    {"\x04\x22\x4d\x18", "compressed with LZ4", kUnpack},
    {"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    {"Rar!", "a RAR archive", kUnpack},
    {"ustar", "a tar archive", kUnpack, 257},
});

// In lowercase.
constexpr auto kTextStrangers = std::to_array<Stranger>({
    {"%pdf-", "a PDF document"},
    {"{\\rtf", "an RTF document"},
    {"<?xml", "XML"},
    {"<!doctype html", "a web page", "If it was downloaded, check that the link gives the data."},
    {"<html", "a web page", "If it was downloaded, check that the link gives the data."},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with `git lfs pull`."},
});

Error Unsupported(const Input& input, std::string_view what, std::string_view hint) {
  return Refusal("unsupported_format",
                 fmt::format("{} is {}, which varve does not read.", input.name, what),
                 std::string(hint));
}

void RefuseStrangers(const Input& input, std::string_view head, std::span<const Stranger> kinds) {
  for (const Stranger& kind : kinds) {
    if (head.substr(std::min(kind.offset, head.size())).starts_with(kind.signature)) {
      throw Unsupported(input, kind.what, kind.hint);
    }
  }
}

std::optional<Format> FormatOfName(std::string_view name) {
  const std::string lower = Lower(name);
  for (const std::string_view suffix : {".gz", ".gzip", ".zst", ".zstd"}) {
    if (lower.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return FormatOfFileName(name);
}

// Text may hold a stray control character, but not many.
bool IsBinary(std::string_view head) {
  const auto controls = std::ranges::count_if(head, [](unsigned char c) {
    return c < ' ' && !"\t\n\v\f\r\x01\x1a\x1b\x1e\x1f"sv.contains(static_cast<char>(c));
  });
  return controls > 1 && controls > std::ssize(head) / 50;
}

// Signatures that are letters count only when followed by what no header would have.
std::optional<Format> FormatBySignature(std::string_view head) {
  const bool has_controls = head.find_first_of("\0\x15"sv) != std::string_view::npos;
  if (has_controls && (head.starts_with("PAR1") || head.starts_with("PARE"))) {
    return Format::kParquet;
  }
  if (head.starts_with("ARROW1\0"sv) || head.starts_with("\xff\xff\xff\xff")) return Format::kArrow;
  if (head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06") ||
      head.starts_with(kOfficeBinarySignature)) {
    return Format::kXlsx;
  }
  return std::nullopt;
}

// The start of the text, good enough to see its ASCII in any encoding.
std::string Skeleton(std::string head) {
  std::erase(head, '\0');
  head.erase(0, head.find_first_not_of("\xef\xbb\xbf\xfe\xff\x1e \t\r\n"));
  return Lower(head);
}

// Headers such as `[id],[name]` or `{a};{b}` do not.
bool StartsAsJson(std::string text) {
  std::erase_if(text, [](char c) { return " \t\r\n"sv.contains(c); });
  if (text == "[]") return true;
  if (text.starts_with("[[\"") || text.starts_with("[null,")) return true;
  if (text.starts_with('[')) text.erase(0, 1);
  return text == "{}" || text.starts_with("{}]") || text.starts_with("{}{") ||
         text.starts_with("{},{") || (text.starts_with("{\"") && text.contains("\":"));
}

Format FormatOfText(const std::string& text, std::optional<Format> named) {
  const bool named_json = named == Format::kJson || named == Format::kJsonLines;
  if (StartsAsJson(text)) return named_json ? *named : Format::kJson;
  if (!named_json) return Format::kCsv;
  // Broken JSON should be refused as that, and not read as a table of one column.
  const std::string_view first_line = std::string_view(text).substr(0, text.find_first_of("\r\n"));
  const bool delimited = first_line.find_first_of(",;\t|") != std::string_view::npos &&
                         !"[{/"sv.contains(text.front()) && !first_line.contains("{\"");
  return delimited ? Format::kCsv : *named;
}

Format FindFormat(const Input& input, const std::string& head) {
  if (const std::optional<Format> format = FormatBySignature(head)) return *format;
  const std::optional<Format> named = FormatOfName(input.name);
  if (named == Format::kParquet && head.starts_with("PAR1")) return *named;
  const std::string text = Skeleton(head);
  RefuseStrangers(input, text, kTextStrangers);
  if (IsBinary(head)) RefuseStrangers(input, head, kBinaryStrangers);
  if (!text.empty() || !head.contains('\0')) {
    if (!IsBinary(head) || UnicodeEncoding(head)) return FormatOfText(text, named);
  }
  if (named == Format::kParquet || named == Format::kArrow) return *named;
  throw Unsupported(input, "binary data of some unknown kind", kConvert);
}

}  // namespace

std::unique_ptr<Source> OpenSource(const Input& input, const SourceContext& context) {
  if (input.open) return input.open(context);
  const std::string head = ReadSome(*OpenBytes(input), kHeadBytes);
  if (head.empty()) {
    throw Refusal("empty_file", fmt::format("{} is empty.", input.name),
                  "Check that it was saved or downloaded in full.");
  }
  const Format format = context.options.format ? *context.options.format : FindFormat(input, head);
  switch (format) {
    case Format::kJson:
    case Format::kJsonLines:
      return OpenJson(input, context, format);
    case Format::kParquet:
    case Format::kArrow:
      return OpenColumnar(input, context, format);
    case Format::kXlsx:
      return OpenXlsx(input, context);
    case Format::kCsv:
    case Format::kTsv:
      break;
  }
  return OpenCsv(input, context);
}

}  // namespace varve::formats
