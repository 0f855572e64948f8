#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/grid.h"
#include "formats/values/look.h"

namespace varve::formats {
namespace {

using Rows = std::span<const GridRow>;

constexpr std::array<std::string_view, 16> kTotalLabels = {
    "total",  "totals", "grand total", "subtotal", "sum",   "summe", "gesamt", "gesamtsumme",
    "totaal", "totale", "totalt",      "celkem",   "razem", "Итого", "合計",   "合计"};
constexpr std::array<std::string_view, 7> kNoteStarts = {
    "note:", "notes:", "source:", "sources:", "* ", "# ", "©"};
constexpr size_t kShortestProse = 40;

std::string_view TextAt(const GridRow& row, size_t column) {
  return column < row.cells.size() ? Trim(row.cells[column].text()) : "";
}

size_t CountFilled(const GridRow& row) {
  return std::ranges::count_if(row.cells,
                               [](const Cell& cell) { return !Trim(cell.text()).empty(); });
}

// A label such as Total, that no row above has, and otherwise only numbers.
bool IsTotals(const GridRow& row, Rows above) {
  size_t labels = 0;
  size_t numbers = 0;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const Look look = LookOf(row.cells[column]);
    numbers += look == Look::kNumber ? 1 : 0;
    if (look == Look::kNumber || look < Look::kText) continue;
    const std::string_view text = TextAt(row, column);
    const std::string label =
        Lower(Trim(text.substr(0, text.size() - (text.ends_with(':') ? 1 : 0))));
    const auto has_it = [&](const GridRow& other) { return TextAt(other, column) == text; };
    if (!std::ranges::contains(kTotalLabels, label) || std::ranges::any_of(above, has_it))
      return false;
    ++labels;
  }
  return labels == 1 && numbers > 0;
}

// Words in the first cell alone, unlike what the fuller rows above have there.
bool IsNote(const GridRow& row, Rows above) {
  if (CountFilled(row) != 1 || LookOf(row.cells.front()) != Look::kText) return false;
  size_t records = 0;
  size_t typed = 0;
  size_t longest = 0;
  for (const GridRow& other : above) {
    if (CountFilled(other) < 2) continue;
    ++records;
    typed += LooksTyped(other.cells.front()) ? 1 : 0;
    longest = std::max(longest, TextAt(other, 0).size());
  }
  const std::string text = Lower(TextAt(row, 0));
  const auto starts_it = [&](std::string_view start) { return text.starts_with(start); };
  return records > 0 && ((typed == records && text.contains(' ')) ||
                         text.size() >= std::max(kShortestProse, 2 * longest) ||
                         std::ranges::any_of(kNoteStarts, starts_it));
}

// Where the last rows start, if they have words in the first cell alone and follow the one empty
// row of a table whose own rows are all fuller.
size_t StartOfNotesSetApart(Rows rows) {
  const auto is_words = [](const GridRow& row) {
    return CountFilled(row) == 1 && LookOf(row.cells.front()) == Look::kText;
  };
  const size_t first = std::ranges::find_if(rows, is_words) - rows.begin();
  const auto has_gap = [](const GridRow& a, const GridRow& b) { return b.line > a.line + 1; };
  const Rows table = rows.first(first);
  const bool set_apart = first > 1 && first < rows.size() &&
                         has_gap(rows[first - 1], rows[first]) &&
                         std::ranges::adjacent_find(table, has_gap) == table.end();
  return set_apart && std::ranges::all_of(rows.subspan(first), is_words) ? first : rows.size();
}

}  // namespace

size_t CountFooterRows(Rows rows, size_t width) {
  size_t end = width > 1 ? StartOfNotesSetApart(rows) : rows.size();
  for (; width > 1 && end > 1; --end) {
    const Rows above = rows.first(end - 1);
    if (!IsTotals(rows[end - 1], above) && !IsNote(rows[end - 1], above)) break;
  }
  return rows.size() - end;
}

Fault FooterFault(uint32_t row, std::string text, size_t footer_rows) {
  return {.row = row,
          .value = std::move(text),
          .rule = "shape",
          .detail =
              "looks like totals or a note under the table, not a record; --skip-footer 0 keeps it",
          .flags = {"--skip-footer", std::to_string(footer_rows)}};
}

}  // namespace varve::formats
