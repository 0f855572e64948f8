// The flag for each thing that a reader would otherwise guess.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/type.h"

namespace varve::formats {

enum class Format { kCsv, kTsv, kJson, kJsonLines, kParquet, kArrow, kXlsx };
constexpr auto Spellings(Format) {
  return Spelled("csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx");
}

// Which instant to take for a time that a zone skips or repeats.
enum class AmbiguousTime { kEarlier, kLater };
constexpr auto Spellings(AmbiguousTime) { return Spelled("earlier", "later"); }

struct ReadOptions {
  std::optional<Format> format;
  std::optional<std::string> encoding;
  std::optional<std::string> delimiter;
  std::optional<std::string> quote;
  std::optional<std::string> escape;
  std::optional<bool> multiline;
  std::optional<bool> header;
  std::optional<int64_t> skip;
  std::optional<int64_t> skip_footer;
  bool skip_first_row = false;
  bool skip_bad_lines = false;
  bool pad_short_lines = false;
  std::optional<std::string> sheet;
  std::optional<std::string> records;
  std::optional<std::string> decimal;
  std::optional<std::string> date_format;
  std::vector<std::string> nulls;
  std::optional<std::string> zone;
  std::optional<AmbiguousTime> ambiguous_time;
  std::map<std::string, Type> types;
  std::map<std::string, std::string> renames;

  void Fields(this auto& self, auto&& field) {
    field(self.format, {"format", "Read the files as this, whatever they look like."});
    field(self.encoding, {"encoding", "Such as utf-8, utf-16le or windows-1250.", 0, "NAME"});
    field(self.delimiter, {"delimiter", "What separates cells: a character, or `tab`.", 0, "C"});
    field(self.quote, {"quote", "What encloses a cell: a character, or `none`.", 0, "C"});
    field(self.escape, {"escape", "What precedes a quote inside a quoted cell.", 0, "C"});
    field(self.multiline, {"multiline", "Whether a quoted cell may span lines."});
    field(self.header, {"header", "Whether the first row names the columns."});
    field(self.skip, {"skip", "Skip this many lines at the top."});
    field(self.skip_footer, {"skip_footer", "Skip this many lines at the end."});
    field(self.skip_first_row, {"skip_first_row", "Skip the first row below the header."});
    field(self.skip_bad_lines,
          {"skip_bad_lines", "Skip lines that do not fit the header, and say which."});
    field(self.pad_short_lines,
          {"pad_short_lines", "Read the cells that a short line lacks as blank."});
    field(self.sheet, {"sheet", "The workbook sheet to read, by name or number.", 0, "SHEET"});
    field(self.records, {"records", "The dotted path to a JSON file's records.", 0, "PATH"});
    field(self.decimal, {"decimal", "The decimal mark: `.` or `,`.", 0, "MARK"});
    field(self.date_format,
          {"date_format", "`dmy`, `mdy`, `ymd`, or a pattern such as %d/%m/%Y.", 0, "FORMAT"});
    field(self.nulls, {"null", "Read this text as blank, in every column.", 0, "TEXT"});
    field(self.zone, {"zone", "The zone of times that name none; new columns keep it.", 0, "ZONE"});
    field(self.ambiguous_time,
          {"ambiguous_time", "Which instant to take for a time that the zone skips or repeats."});
    field(self.types, {"type", "State a new column's type.", 0, "COLUMN=TYPE"});
    field(self.renames, {"rename", "Read a header as this column.", 0, "HEADER=COLUMN"});
  }
};

}  // namespace varve::formats
