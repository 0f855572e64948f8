#include "connectors/text_rows.h"

#include <arrow/util/base64.h>

#include <numeric>

#include "base/limits.h"
#include "base/text.h"
#include "formats/values/parse_cells.h"

namespace varve::connectors {
namespace {

using formats::Cell;
using formats::CellKind;

constexpr size_t kBlockBytes = 2 * limits::kMiB;
constexpr size_t kBlockCells = 256 * limits::kKiB;

// A cell that no column can hold becomes a blank with a fault.
std::vector<formats::Fault> SetAsideUnfit(std::vector<Cell>& cells, bool all_are_utf8) {
  std::vector<formats::Fault> faults;
  for (uint32_t row = 0; row < cells.size(); ++row) {
    const bool is_long = cells[row].size > limits::kCellBytes;
    if (!is_long && (all_are_utf8 || IsUtf8(cells[row].text()))) continue;
    faults.push_back(
        {.row = row,
         .value = Shorten(RepairUtf8(cells[row].text())),
         .rule = "type",
         .detail = is_long ? "is over the 16 MiB that a value may have" : "is not UTF-8"});
    cells[row] = {};
  }
  return faults;
}

}  // namespace

void TextRows::Add(size_t column, std::string_view text) {
  // What is too long is kept just long enough to be refused.
  text = text.substr(0, limits::kCellBytes + 1);
  cells_[column].push_back(
      {static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text.size())});
  // A line end keeps two broken cells from looking like one character.
  text_.append(text).push_back('\n');
}

void TextRows::Add(size_t column, std::optional<std::string_view> value, const Type& type) {
  if (!value) return AddNull(column);
  type.kind() == Type::kBinary ? AddBytes(column, *value) : Add(column, *value);
}

void TextRows::AddBytes(size_t column, std::string_view bytes) {
  Add(column, arrow::util::base64_encode(bytes));
}

void TextRows::AddNull(size_t column) { cells_[column].emplace_back(); }

bool TextRows::IsFull() const {
  return text_.size() >= kBlockBytes || rows() * cells_.size() >= kBlockCells;
}

formats::RawBlock TextRows::Typed(const Columns& columns) && {
  formats::RawBlock block{.lines = std::vector<int64_t>(rows()), .bytes = text_.size()};
  std::iota(block.lines.begin(), block.lines.end(), 1);
  const bool all_are_utf8 = IsUtf8(text_);
  for (size_t i = 0; i < columns.size(); ++i) {
    std::vector<Cell> cells(cells_[i].size());
    for (size_t row = 0; row < cells.size(); ++row) {
      const Span span = cells_[i][row];
      if (span.size != kNull)
        cells[row] = {text_.data() + span.start, span.size, CellKind::kQuoted};
    }
    std::vector<formats::Fault> faults = SetAsideUnfit(cells, all_are_utf8);
    formats::Parsed parsed = ParseCells(cells, {.type = columns[i].type}, {}, text_);
    std::ranges::move(parsed.faults, std::back_inserter(faults));
    std::ranges::stable_sort(faults, {}, &formats::Fault::row);
    for (formats::Fault& fault : faults) fault.flags.clear();
    block.fields.push_back(
        {.header = columns[i].name,
         .typed = parsed.values,
         .type = columns[i].type,
         .zoneless = columns[i].type == Type::kTimestamp && columns[i].zone.empty(),
         .faults = std::move(faults)});
  }
  return block;
}

RowStream RowByRow(size_t columns, std::move_only_function<bool(TextRows&)> add_row) {
  return [columns, add_row = std::move(add_row), ended = false] mutable -> RowsTask {
    TextRows rows(columns);
    while (!ended && !rows.IsFull()) ended = !add_row(rows);
    const auto count = static_cast<int64_t>(rows.rows());
    if (count == 0) return {};
    return {count, [rows = std::move(rows)] mutable { return std::move(rows); }};
  };
}

}  // namespace varve::connectors
