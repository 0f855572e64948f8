#include "formats/xlsx/xlsx_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/grid.h"
#include "formats/xlsx/sheet_rows.h"
#include "formats/xlsx/sheet_stream.h"

namespace varve::formats {
namespace {

// Each costs a look inside, so a workbook with very many sheets has only some of them named.
constexpr size_t kSheetsNamed = 10;

std::vector<std::string> NamesOf(std::span<const Sheet> sheets) {
  std::vector<std::string> names;
  names.reserve(sheets.size());
  for (const Sheet& sheet : sheets) names.push_back(Shorten(sheet.name));
  return names;
}

// A name wins over a number, since sheets are often named after years.
Sheet NamedSheet(const std::vector<Sheet>& sheets, const std::string& label,
                 std::string_view file) {
  auto found = std::ranges::find(sheets, label, &Sheet::name);
  if (found != sheets.end()) return *found;
  found = std::ranges::find_if(
      sheets, [&](const Sheet& sheet) { return EqualIgnoringCase(Trim(sheet.name), Trim(label)); });
  if (found != sheets.end()) return *found;
  const int64_t number = ParseInt(label).value_or(0);
  if (number >= 1 && number <= std::ssize(sheets)) return sheets[number - 1];
  const std::vector<std::string> names = NamesOf(sheets);
  throw Refusal("unknown_sheet", fmt::format("{} has no sheet \"{}\".", file, Shorten(label)),
                fmt::format("{}Its sheets are {}.", Suggestion(label, names), ListSome(names, 30)));
}

size_t FirstFilledColumn(const SheetRow& row) {
  const auto filled = [](const Cell& cell) { return cell.kind != CellKind::kBlank; };
  return std::ranges::find_if(row.cells, filled) - row.cells.begin();
}

class XlsxSource : public Source {
 public:
  XlsxSource(std::string file, std::function<Package()> open, const SourceContext& context)
      : file_(std::move(file)), open_(std::move(open)) {
    const Package package = open_();
    const Workbook workbook = ReadWorkbook(package, file_);
    const std::optional<std::string>& label = context.options.sheet;
    table_.sheet =
        label ? NamedSheet(workbook.sheets, *label, file_) : FirstSheetWithData(package, workbook);
    table_.skip_footer = context.options.skip_footer.transform(
        [](int64_t rows) { return std::max<int64_t>(rows, 0); });
    SheetRows rows(package, workbook, table_.sheet, file_);
    FindTable(ReadFirstRows(rows, context.options.skip.value_or(0)), context);
    detected_.Set("sheet", table_.sheet.name);
  }

  Format format() const override { return Format::kXlsx; }
  Json detected() const override { return detected_; }
  std::vector<std::string> notes() const override { return notes_; }
  RawStream Open() const override { return ReadSheetTable(open_(), file_, table_); }

 private:
  Sheet FirstSheetWithData(const Package& package, const Workbook& workbook) {
    std::vector<Sheet> sheets = workbook.sheets;
    std::ranges::stable_sort(sheets, {}, &Sheet::hidden);
    std::vector<Sheet> filled;
    for (const Sheet& sheet : sheets) {
      if (SheetRows(package, workbook, sheet, file_).Next()) filled.push_back(sheet);
      if (filled.size() > kSheetsNamed) break;
    }
    if (filled.empty()) {
      throw Refusal("empty_file", fmt::format("Every sheet of {} is empty.", file_),
                    "Check that it is the right workbook, and that it was saved.");
    }
    if (filled.size() > 1) {
      notes_.push_back(fmt::format(
          "Only the sheet \"{}\" of {} was read; --sheet chooses another, such as {}.",
          Shorten(filled.front().name), file_, Join(NamesOf(std::span(filled).subspan(1)))));
    }
    return filled.front();
  }

  static std::vector<SheetRow> ReadFirstRows(SheetRows& rows, int64_t skip) {
    std::vector<SheetRow> first;
    for (size_t bytes = 0; first.size() < kLayoutRows && bytes < limits::kRecordBytes;) {
      std::optional<SheetRow> row = rows.Next();
      if (!row) break;
      if (row->number <= skip) continue;
      bytes += row->bytes;
      first.push_back(std::move(*row));
    }
    return first;
  }

  void FindTable(const std::vector<SheetRow>& rows, const SourceContext& context) {
    table_.first_column = kExcelColumns;
    for (const SheetRow& row : rows) {
      table_.first_column = std::min(table_.first_column, FirstFilledColumn(row));
    }
    // A sheet leaves out its empty rows, but they are part of how it is laid out.
    std::vector<GridRow> grid;
    for (const SheetRow& row : rows) {
      while (std::ssize(grid) + 1 < std::min(row.number, kExcelRows)) {
        grid.push_back({.line = std::ssize(grid) + 1});
      }
      const size_t margin = std::min(table_.first_column, row.cells.size());
      grid.push_back({std::span(row.cells).subspan(margin), row.number});
    }
    Layout layout = FindLayout(grid, context, file_);
    table_.headers = std::move(layout.headers);
    table_.first_row =
        layout.first_record < grid.size() ? grid[layout.first_record].line : grid.back().line + 1;
    detected_ = std::move(layout.detected);
    std::ranges::move(layout.notes, std::back_inserter(notes_));
  }

  std::string file_;
  std::function<Package()> open_;
  SheetTable table_;
  Json detected_;
  std::vector<std::string> notes_;
};

}  // namespace

std::unique_ptr<Source> OpenXlsx(const Input& input, const SourceContext& context) {
  return OpenXlsx(
      input.name, [archive = Decompressed(input)] { return OpenPackage(archive); }, context);
}

std::unique_ptr<Source> OpenXlsx(std::string file, std::function<Package()> open,
                                 const SourceContext& context) {
  return std::make_unique<XlsxSource>(std::move(file), std::move(open), context);
}

}  // namespace varve::formats
