#include "formats/xlsx/sheet_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/grid.h"

namespace varve::formats {
namespace {

constexpr size_t kLetters = 26;

std::unique_ptr<ByteStream> OpenSheet(const Package& package, const Sheet& sheet,
                                      std::string_view file) {
  std::unique_ptr<ByteStream> bytes = package(sheet.part);
  if (bytes) return bytes;
  throw DamagedWorkbook(file, fmt::format("its sheet \"{}\" is missing", Shorten(sheet.name)));
}

// A cell that has no name follows the one before it.
size_t ColumnOf(std::string_view name, size_t next) {
  size_t column = 0;
  for (const char c : name) {
    const char letter = static_cast<char>(c | ('a' - 'A'));
    if (letter < 'a' || letter > 'z' || column > kExcelColumns) break;
    column = column * kLetters + (letter - 'a' + 1);
  }
  return column == 0 ? next : column - 1;
}

bool HasValueOrFormula(pugi::xml_node cell) {
  return Child(cell, "v").first_child() || Child(cell, "is") || Child(cell, "f");
}

// A formula that gives text may give none.
bool IsUncalculated(pugi::xml_node cell) {
  return Child(cell, "f") && (Attribute(cell, "t") != "str" || !Child(cell, "v"));
}

Error NeverCalculated(std::string_view cell, std::string_view file) {
  return Refusal(
      "uncalculated_formula",
      fmt::format("Cell {} of {} has a formula that was never calculated.", cell, file),
      "Open the workbook in a spreadsheet program and save it, which stores the values.");
}

}  // namespace

SheetRows::SheetRows(const Package& package, const Workbook& workbook, const Sheet& sheet,
                     std::string file)
    : workbook_(workbook),
      file_(std::move(file)),
      elements_(file_, OpenSheet(package, sheet, file_), "row", 2) {}

std::optional<SheetRow> SheetRows::Next() {
  while (const pugi::xml_node element = elements_.Next()) {
    const int64_t number = ParseInt(Attribute(element, "r")).value_or(number_ + 1);
    if (number <= number_ || number > INT32_MAX) {
      throw DamagedWorkbook(file_, fmt::format("row {} follows row {}", number, number_));
    }
    number_ = number;
    SheetRow row = ReadRow(element);
    if (!IsEmptyRow(row.cells)) return row;
  }
  return std::nullopt;
}

bool SheetRows::HasValues() {
  while (const pugi::xml_node row = elements_.Next()) {
    if (row.find_child(HasValueOrFormula)) return true;
  }
  return false;
}

SheetRow SheetRows::ReadRow(pugi::xml_node element) {
  SheetRow row{.number = number_};
  text_.clear();
  size_t next_column = 0;
  for (const pugi::xml_node child : element) {
    if (LocalName(child.name()) != "c") continue;
    const size_t column = ColumnOf(Attribute(child, "r"), next_column);
    if (column < next_column || column >= kExcelColumns) throw BadCell(column, "is out of place");
    next_column = column + 1;
    const Cell cell = ReadCell(child, column);
    if (cell.kind == CellKind::kBlank) {
      if (IsUncalculated(child)) throw NeverCalculated(CellName(column, number_), file_);
      continue;
    }
    row.bytes += cell.size;
    if (cell.size > limits::kCellBytes || row.bytes > limits::kRecordBytes) {
      throw Refusal("cell_too_large",
                    fmt::format("Cell {} of {} passes the limit for a cell or a row.",
                                CellName(column, number_), file_),
                    "Shorten it.");
    }
    row.cells.resize(column);
    row.cells.push_back(cell);
  }
  row.bytes += row.cells.size() * sizeof(Cell);
  row.text = std::make_unique<char[]>(text_.size());
  std::ranges::copy(text_, row.text.get());
  const char* next = row.text.get();
  for (Cell& cell : row.cells) {
    if (cell.data == nullptr) cell.data = std::exchange(next, next + cell.size);
  }
  return row;
}

// Unless the text is shared, it goes to `text_`, and the cell points nowhere yet.
Cell SheetRows::ReadCell(pugi::xml_node element, size_t column) {
  const std::string_view type = Attribute(element, "t");
  stored_.clear();
  AppendContent(Child(element, "v"), stored_);
  const size_t start = text_.size();
  Cell cell;
  if (type == "s" && !Trim(stored_).empty()) {
    const int64_t index = ParseInt(Trim(stored_)).value_or(-1);
    if (index < 0 || index >= std::ssize(workbook_.text_ends)) {
      throw BadCell(column, "refers to a text that is missing");
    }
    const std::string_view shared = workbook_.SharedText(index);
    cell = {shared.data(), static_cast<uint32_t>(shared.size()), CellKind::kQuoted};
  } else {
    cell.kind = AppendValue(element, type, column);
    cell.size = text_.size() - start;
  }
  // XML can spell what UTF-8 cannot, such as half of a character.
  if (!IsUtf8(cell.data != nullptr ? cell.text() : std::string_view(text_).substr(start))) {
    throw BadCell(column, "holds text that is not Unicode");
  }
  return cell;
}

CellKind SheetRows::AppendValue(pugi::xml_node element, std::string_view type, size_t column) {
  if (const pugi::xml_node text = Child(element, "is"); text && type == "inlineStr") {
    AppendRichText(text, text_);
    return CellKind::kQuoted;
  }
  if ((type == "str" || type == "inlineStr") && !stored_.empty()) {
    AppendUnescaped(Child(element, "v"), text_);
    return CellKind::kQuoted;
  }
  std::string_view value = Trim(stored_);
  if (value.empty()) return CellKind::kBlank;
  if (type == "b") {
    if (value != "0" && value != "1" && value != "false" && value != "true") {
      throw BadCell(column, "is neither true nor false");
    }
    text_ += value == "1" || value == "true" ? "true" : "false";
    return CellKind::kBool;
  }
  const size_t style = ParseInt(Attribute(element, "s")).value_or(0);
  const NumberFormat format =
      style < workbook_.styles.size() ? workbook_.styles[style] : NumberFormat();
  if (type == "e" || type == "d") {
    const bool is_day = format.has_date && !format.has_time && value.ends_with("T00:00:00");
    text_ += is_day ? value.substr(0, value.find('T')) : value;
    return type == "d" ? CellKind::kTemporal : CellKind::kBare;
  }
  if (const auto kind = AppendNumberCell(value, format, workbook_.counts_from_1904, text_)) {
    return *kind;
  }
  // Some libraries store NaN or INF as if it were a number.
  text_ += value;
  return CellKind::kBare;
}

Error SheetRows::BadCell(size_t column, std::string_view why) const {
  return DamagedWorkbook(file_, fmt::format("cell {} {}", CellName(column, number_), why));
}

std::string CellName(size_t column, int64_t row) {
  std::string name = std::to_string(row);
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / kLetters) {
    name.insert(name.begin(), static_cast<char>('A' + (rest - 1) % kLetters));
  }
  return name;
}

}  // namespace varve::formats
