// The grammar of delimited text: where records end, and what their cells are.
//
// A line ends with LF, CR or CRLF. A quote has a meaning only at the start of a cell.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes/scan.h"
#include "formats/source.h"

namespace varve::formats {

// Spaces that belong to the delimiter and not to the cells.
enum class Padding : uint8_t {
  kNone,
  kOneSpace,  // a, b, c
  kAligned,   // a   | b   | c
};

struct Dialect {
  static constexpr char kNone = '\xFF';  // No UTF-8 text holds this byte.

  char delimiter = ',';
  char quote = '"';
  char escape = '"';  // A doubled quote is always a quote.
  bool multiline = true;
  Padding padding = Padding::kNone;

  // For a file that quotes every cell, and so has no other way to write a blank.
  bool empty_quotes_are_blank = false;
};

enum class Flaw : uint8_t { kNone, kUnclosedQuote, kTextAfterQuote };

struct Record {
  std::span<Cell> cells;  // At least one. Those past the limit on columns are only counted.
  size_t cell_count = 0;
  std::string_view text;  // Without its line end.
  int64_t line = 0;
  int64_t last_line = 0;
  Flaw flaw = Flaw::kNone;
};

class RecordReader {
 public:
  // The cells lie in `text`, or in `unescaped` if they had escapes. That must start empty.
  RecordReader(std::string_view text, int64_t first_line, const Dialect& dialect,
               std::string& unescaped);

  // False at the end. The next call overwrites the record's span of cells.
  bool Next(Record& record);

 private:
  const char* TakeQuoted(const char* at, Cell& cell, Flaw& flaw);
  const char* TakePadded(const char* at, bool first, Cell& cell, Flaw& flaw);
  std::string_view Unescape(std::string_view text);

  const char* at_;
  const char* end_;
  int64_t line_;
  Dialect dialect_;
  Stops stops_;
  std::string& unescaped_;
  std::vector<Cell> cells_;
};

// Whether it has nothing but delimiters and spaces.
bool IsEmpty(const Record& record);

// Whether a stray quote may have made it swallow the records after it.
bool RunsOn(const Record& record);

// The size of the fewest whole records, with their line ends, that pass `size` bytes. Nothing if
// the text ends first. It looks only at quotes, and is far quicker than reading the records.
std::optional<size_t> FindRecordsPast(std::string_view text, size_t size, const Dialect& dialect);

}  // namespace varve::formats
