#include "formats/xlsx/sheet_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/limits.h"
#include "base/text.h"
#include "formats/grid.h"
#include "formats/xlsx/sheet_rows.h"

namespace varve::formats {
namespace {

constexpr size_t kBlockBytes = 4 * limits::kMiB;

// So many rows are held back, since only the end of the sheet shows which are its footer.
constexpr size_t kFooterRows = 32;

struct Records {
  std::shared_ptr<const Workbook> workbook;
  std::vector<SheetRow> rows;
};

std::span<const Cell> CellsWithin(const SheetRow& row, const SheetTable& table) {
  return std::span(row.cells).subspan(std::min(table.first_column, row.cells.size()));
}

std::string TextOf(const SheetRow& row) {
  std::vector<std::string> values;
  for (const Cell& cell : row.cells) {
    if (cell.size > 0) values.emplace_back(cell.text());
  }
  return Join(values);
}

std::optional<Fault> FaultIn(const SheetRow& row, const SheetTable& table, uint32_t position) {
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const bool inside =
        column >= table.first_column && column - table.first_column < table.headers.size();
    if (inside || Trim(row.cells[column].text()).empty()) continue;
    return Fault{.row = position,
                 .value = TextOf(row),
                 .rule = "shape",
                 .detail = fmt::format("has a value in {}, outside the table's columns",
                                       CellName(column, row.number))};
  }
  return std::nullopt;
}

// The last `footer_rows` of the records are the sheet's footer.
RawBlock MakeBlock(Records records, const SheetTable& table, size_t footer_rows) {
  const std::vector<SheetRow>& rows = records.rows;
  RawBlock block;
  for (const std::string& header : table.headers) {
    block.fields.push_back({.header = header, .cells = std::vector<Cell>(rows.size())});
  }
  for (uint32_t i = 0; i < rows.size(); ++i) {
    block.lines.push_back(rows[i].number);
    const std::span<const Cell> cells = CellsWithin(rows[i], table);
    if (i + footer_rows >= rows.size()) {
      block.faults.push_back(FooterFault(i, TextOf(rows[i]), footer_rows));
    } else if (std::optional<Fault> fault = FaultIn(rows[i], table, i)) {
      block.faults.push_back(std::move(*fault));
    } else {
      for (size_t column = 0; column < std::min(cells.size(), block.fields.size()); ++column) {
        block.fields[column].cells[i] = cells[column];
      }
    }
  }
  block.storage = std::make_shared<Records>(std::move(records));
  return block;
}

class SheetStream {
 public:
  SheetStream(const Package& package, const std::string& file, const SheetTable& table)
      : table_(table),
        workbook_(std::make_shared<Workbook>(ReadWorkbook(package, file))),
        rows_(package, *workbook_, table.sheet, file) {}

  Task<RawBlock> Next() {
    if (ended_) return nullptr;
    Records records{workbook_};
    const size_t held_back = table_.skip_footer.value_or(kFooterRows);
    for (size_t bytes = 0; bytes < kBlockBytes && !ended_;) {
      std::optional<SheetRow> row = rows_.Next();
      ended_ = !row;
      if (row && row->number >= table_.first_row) held_.push_back(std::move(*row));
      if (held_.size() <= held_back) continue;
      bytes += held_.front().bytes + table_.headers.size() * sizeof(Cell);
      records.rows.push_back(std::move(held_.front()));
      held_.pop_front();
    }
    size_t footer_rows = 0;
    if (ended_ && !table_.skip_footer) {
      footer_rows = CountHeldFooter();
      std::ranges::move(held_, std::back_inserter(records.rows));
    }
    const uint64_t start = std::exchange(position_, rows_.file_position());
    return [&table = table_, records = std::move(records), footer_rows,
            bytes = position_ - start] mutable {
      RawBlock block = MakeBlock(std::move(records), table, footer_rows);
      block.bytes = bytes;
      return block;
    };
  }

 private:
  size_t CountHeldFooter() const {
    std::vector<GridRow> grid;
    grid.reserve(held_.size());
    for (const SheetRow& row : held_) grid.push_back({CellsWithin(row, table_), row.number});
    return CountFooterRows(grid, table_.headers.size());
  }

  const SheetTable& table_;
  std::shared_ptr<const Workbook> workbook_;
  SheetRows rows_;
  std::deque<SheetRow> held_;
  uint64_t position_ = 0;
  bool ended_ = false;
};

}  // namespace

RawStream ReadSheetTable(const Package& package, const std::string& file, const SheetTable& table) {
  return [stream = std::make_unique<SheetStream>(package, file, table)] { return stream->Next(); };
}

}  // namespace varve::formats
