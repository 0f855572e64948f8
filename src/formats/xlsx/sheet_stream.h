// The records of a table that has been found in a sheet, in blocks.
#pragma once

#include <string>
#include <vector>

#include "formats/xlsx/workbook.h"

namespace varve::formats {

struct SheetTable {
  Sheet sheet;
  int64_t first_row = 0;    // The number of its first record's row.
  size_t first_column = 0;  // From 0.
  std::vector<std::string> headers;
  std::optional<int64_t> skip_footer;  // If not stated, rows that look like a footer are faults.
};

// A row with a value outside the table's columns is a fault.
// `table` must outlive the stream and its tasks.
RawStream ReadSheetTable(const Package& package, const std::string& file, const SheetTable& table);

}  // namespace varve::formats
