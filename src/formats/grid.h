// Finds the table in a grid of cells that a person laid out: a text file or a workbook's sheet.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source.h"

namespace varve::formats {

// How many rows FindLayout wants to see, if the grid has so many.
constexpr size_t kLayoutRows = 200;

struct GridRow {
  std::span<const Cell> cells;  // Rows may differ in length.
  int64_t line = 0;             // From 1.
};

struct Layout {
  // One for each column, and all empty if the grid has no header. It is the Reader that drops
  // unnamed columns at the end, once it knows that they are empty.
  std::vector<std::string> headers;
  size_t first_record = 0;  // A position in the rows, perhaps their end.
  Json detected;            // `header`, and `skip` if lines were skipped.
  std::vector<std::string> notes;
};

// Looks at the first rows, empty ones too, and passes over title lines and the header. It obeys
// the options `skip`, `header` and `skip_first_row`. Refuses with `empty_file` a grid with no
// text, and a grid that is too wide or seems to have a second header row. `file` is for messages.
Layout FindLayout(std::span<const GridRow> grid, const SourceContext& context,
                  std::string_view file);

// Whether every cell is blank or spaces. Such a row is no record.
bool IsEmptyRow(std::span<const Cell> cells);

// How many of the grid's last rows are totals or notes under the table, by their look. `rows` are
// its last records, without empty rows, and `width` is the table's.
size_t CountFooterRows(std::span<const GridRow> rows, size_t width);

// The fault for such a row, which names the flag that skips the last `footer_rows` rows. Like
// `skip_footer`, that count leaves out empty rows.
Fault FooterFault(uint32_t row, std::string text, size_t footer_rows);

}  // namespace varve::formats
