// A sheet's rows, one at a time, as cells.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/xlsx/workbook.h"
#include "formats/xlsx/xml_elements.h"

namespace varve::formats {

constexpr int64_t kExcelRows = 1'048'576;
constexpr size_t kExcelColumns = 16'384;

// Its cells point into its own text and into the workbook, so it may be moved but not copied.
struct SheetRow {
  int64_t number = 0;
  std::vector<Cell> cells;  // From column A to the last that has a value.
  std::unique_ptr<char[]> text;
  size_t bytes = 0;  // Of its cells and their values.
};

class SheetRows {
 public:
  // The workbook must outlive this and its rows.
  SheetRows(const Package& package, const Workbook& workbook, const Sheet& sheet, std::string file);

  // The next row that is not empty. Refuses a formula that has no stored value.
  std::optional<SheetRow> Next();

  // Whether any cell has a value or a formula. It uses up the rows that it looks at.
  bool HasValues();

  uint64_t file_position() const { return elements_.file_position(); }

 private:
  SheetRow ReadRow(pugi::xml_node element);
  Cell ReadCell(pugi::xml_node element, size_t column);
  CellKind AppendValue(pugi::xml_node element, std::string_view type, size_t column);
  Error BadCell(size_t column, std::string_view why) const;

  const Workbook& workbook_;
  std::string file_;
  XmlElements elements_;
  int64_t number_ = 0;
  std::string text_;    // Of the row that is being read.
  std::string stored_;  // The value of the cell that is being read.
};

// Column 0 of row 7 is "A7".
std::string CellName(size_t column, int64_t row);

}  // namespace varve::formats
