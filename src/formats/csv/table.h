// From a chunk of delimited text to the rows of its table, and the lines that do not fit it.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "formats/csv/records.h"
#include "formats/csv/splitter.h"

namespace varve::formats {

struct TextTable {
  std::string file;
  Dialect dialect;
  std::vector<std::string> headers;
  bool has_header = true;

  // A record has this many cells, or as many as there are headers if these end in unnamed ones
  // that the file leaves out.
  size_t fewest_cells = 0;

  int64_t first_line = 1;
  int64_t footer_line = std::numeric_limits<int64_t>::max();  // From here on, all is skipped.

  bool seeks_footer = true;
  bool seeks_repeated_header = true;
  bool empty_lines_are_records = false;
  bool skips_bad_lines = false;
  bool pads_short_lines = false;
};

// What was passed over, which the answer has to say.
struct Skipped {
  int64_t empty_rows = 0;  // Those that could be meant as rows of blanks.
  int64_t bad_lines = 0;
  std::vector<int64_t> first_bad_lines;

  void Merge(const Skipped& other);
};

// A record that does not fit is a row of blanks with a `shape` fault. Refuses a cell or a record
// past the limit.
RawBlock ReadRows(const Chunk& chunk, const TextTable& table, Skipped& skipped);

}  // namespace varve::formats
