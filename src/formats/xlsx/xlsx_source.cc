#include "formats/xlsx/xlsx_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"
#include "formats/grid.h"
#include "formats/reading/headers.h"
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

// Whether one of the first rows names most of the known columns.
bool NamesKnownColumns(SheetRows& rows, const Columns& known) {
  constexpr int kRowsSearched = 10;
  std::unordered_set<std::string> labels;
  for (const Column& column : known) {
    labels.insert(LooseKey(column.header.empty() ? column.name : column.header));
  }
  const auto is_label = [&](const Cell& cell) { return labels.contains(LooseKey(cell.text())); };
  for (int i = 0; i < kRowsSearched && !known.empty(); ++i) {
    const std::optional<SheetRow> row = rows.Next();
    if (!row) break;
    if (2 * std::ranges::count_if(row->cells, is_label) > std::ssize(known)) return true;
  }
  return false;
}

// How many columns on the left are empty from the row numbered `first` on.
size_t MarginOf(std::span<const SheetRow> rows, int64_t first) {
  const auto filled = [](const Cell& cell) { return cell.kind != CellKind::kBlank; };
  size_t margin = kExcelColumns;
  for (const SheetRow& row : rows) {
    if (row.number < first) continue;
    margin = std::min<size_t>(margin, std::ranges::find_if(row.cells, filled) - row.cells.begin());
  }
  return margin;
}

// Pads the rows to one width, as they would be if the sheet were saved as CSV.
std::vector<GridRow> GridOf(std::span<SheetRow> rows, size_t margin) {
  size_t width = 0;
  for (const SheetRow& row : rows) width = std::max(width, row.cells.size());
  std::vector<GridRow> grid;
  grid.reserve(rows.size());
  for (SheetRow& row : rows) {
    row.cells.resize(width);
    grid.push_back({std::span(row.cells).subspan(margin), row.number});
  }
  return grid;
}

class XlsxSource : public Source {
 public:
  XlsxSource(std::string file, std::function<Package()> open, const SourceContext& context)
      : file_(std::move(file)), open_(std::move(open)) {
    const Package package = open_();
    const Workbook workbook = ReadWorkbook(package, file_);
    const std::optional<std::string>& label = context.options.sheet;
    table_.sheet = label ? NamedSheet(workbook.sheets, *label, file_)
                         : ChooseSheet(package, workbook, context.known);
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
  Sheet ChooseSheet(const Package& package, const Workbook& workbook, const Columns& known) {
    std::vector<Sheet> sheets = workbook.sheets;
    std::ranges::stable_sort(sheets, {}, &Sheet::hidden);
    std::vector<Sheet> filled;
    for (const Sheet& sheet : sheets) {
      if (SheetRows(package, workbook, sheet, file_).HasValues()) filled.push_back(sheet);
      if (filled.size() > kSheetsNamed) break;
    }
    if (filled.empty()) {
      throw Refusal("empty_file", fmt::format("Every sheet of {} is empty.", file_),
                    "Check that it is the right workbook, and that it was saved.");
    }
    if (filled.size() > 1) {
      const auto match = std::ranges::find_if(filled, [&](const Sheet& sheet) {
        SheetRows rows(package, workbook, sheet, file_);
        return NamesKnownColumns(rows, known);
      });
      if (match != filled.end()) std::rotate(filled.begin(), match, match + 1);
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

  void FindTable(std::vector<SheetRow> rows, const SourceContext& context) {
    const size_t margin = MarginOf(rows, 0);
    const std::vector<GridRow> grid = GridOf(rows, margin);
    Layout layout = FindLayout(grid, context, file_);
    table_.first_row =
        layout.first_record < grid.size() ? grid[layout.first_record].line : grid.back().line + 1;
    table_.headers = std::move(layout.headers);
    table_.headers.insert(table_.headers.begin(), margin, "");

    // Empty columns on the left are no part of the table, unless it must fill known ones by place.
    const size_t width = table_.headers.size();
    const size_t unnamed =
        std::ranges::find_if_not(table_.headers, &std::string::empty) - table_.headers.begin();
    const size_t spare = unnamed < width ? unnamed : width - std::min(width, context.known.size());
    table_.first_column = std::min({spare, MarginOf(rows, table_.first_row), width - 1});
    table_.headers.erase(table_.headers.begin(), table_.headers.begin() + table_.first_column);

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
