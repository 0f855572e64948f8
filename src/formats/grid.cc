#include "formats/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/reading/headers.h"
#include "formats/values/look.h"

namespace varve::formats {
namespace {

constexpr size_t kMostTitleRows = 50;
constexpr size_t kRowsBeneath = 20;  // How many say what a column holds.

// A row that is not empty.
struct Row : GridRow {
  size_t position = 0;
  size_t filled = 0;

  Look look(size_t column) const {
    return column < cells.size() ? LookOf(cells[column]) : Look::kEmpty;
  }
};

using Rows = std::span<const Row>;

bool IsFilled(const Cell& cell) { return !Trim(cell.text()).empty(); }

// What most of a column's values look like, if that is not text.
std::optional<Look> TypedLook(Rows rows, size_t column) {
  std::array<size_t, std::to_underlying(Look::kTruth) + 1> counts{};
  size_t values = 0;
  for (const Row& row : rows.first(std::min(rows.size(), kRowsBeneath))) {
    const Look look = row.look(column);
    ++counts[std::to_underlying(look)];
    values += look >= Look::kText ? 1 : 0;
  }
  for (const Look look : {Look::kNumber, Look::kMoment, Look::kTruth}) {
    if (counts[std::to_underlying(look)] * 3 > values * 2) return look;
  }
  return std::nullopt;
}

// How the first of some rows compares with the typed columns beneath it.
struct Contrast {
  size_t typed = 0;   // Cells that are numbers, dates or booleans.
  size_t alike = 0;   // Those that are like the values beneath.
  size_t unlike = 0;  // Cells that are not like them.
  size_t dashes = 0;  // Cells above typed values that are just "-".
  size_t text = 0;    // Cells that are neither typed nor above typed values.
};

Contrast ContrastOf(Rows rows) {
  Contrast contrast;
  const Row& row = rows.front();
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const Look look = row.look(column);
    if (look == Look::kEmpty) continue;
    const std::optional<Look> beneath = TypedLook(rows.subspan(1), column);
    contrast.typed += IsTyped(look) ? 1 : 0;
    if (!beneath) {
      contrast.text += IsTyped(look) ? 0 : 1;
    } else if (look == Look::kMarker) {
      contrast.dashes += Trim(row.cells[column].text()) == "-" ? 1 : 0;
    } else {
      ++(look == beneath ? contrast.alike : contrast.unlike);
    }
  }
  return contrast;
}

std::optional<int64_t> YearIn(const Row& row, size_t column) {
  if (column >= row.cells.size()) return std::nullopt;
  const std::optional<int64_t> year = ParseInt(Trim(row.cells[column].text()));
  return year >= 1800 && year <= 2100 ? year : std::nullopt;
}

// As in `country,2019,2020`: every number is a year, and what is beneath them is not.
bool NamesYears(Rows rows) {
  size_t years = 0;
  size_t years_beneath = 0;
  for (size_t column = 0; column < rows.front().cells.size(); ++column) {
    if (!IsTyped(rows.front().look(column))) continue;
    if (!YearIn(rows.front(), column)) return false;
    ++years;
    years_beneath += rows.size() > 1 && YearIn(rows[1], column) ? 1 : 0;
  }
  return years_beneath < years;
}

// As pandas writes a frame that has no names: `,0,1,2`.
bool CountsColumns(const Row& row) {
  if (row.cells.size() < 3 || IsFilled(row.cells.front())) return false;
  for (size_t column = 1; column < row.cells.size(); ++column) {
    if (row.cells[column].text() != std::to_string(column - 1)) return false;
  }
  return true;
}

bool StartsWithRecord(Rows rows) {
  if (CountsColumns(rows.front())) return false;
  const Contrast contrast = ContrastOf(rows);
  if (rows.size() == 1) {
    const auto is_value = [](const Cell& cell) {
      return LooksTyped(cell) && LookOf(cell) != Look::kTruth;
    };
    return std::ranges::any_of(rows.front().cells, is_value) && !NamesYears(rows);
  }
  return contrast.alike > 0 && contrast.unlike == 0 && !NamesYears(rows);
}

size_t CommonestSize(Rows rows) {
  std::map<size_t, size_t> counts;
  size_t commonest = rows.front().cells.size();
  for (const Row& row : rows) {
    const size_t count = ++counts[row.cells.size()];
    if (count > counts[commonest] || (count == counts[commonest] && row.cells.size() > commonest)) {
      commonest = row.cells.size();
    }
  }
  return commonest;
}

// A header that an empty row or `#` comments set apart from what is above it, however full that is.
std::optional<size_t> FindHeaderSetApart(Rows rows) {
  bool all_comments = true;
  for (size_t i = 1; i + 1 < std::min(rows.size(), kMostTitleRows + 2); ++i) {
    const auto is_comment = [](const Row& row) {
      return row.cells.front().text().starts_with('#');
    };
    const auto follows_gap = [&](size_t row) { return rows[row].line > rows[row - 1].line + 1; };
    all_comments &= is_comment(rows[i - 1]);
    // A record above means that the table has begun.
    const Contrast above = ContrastOf(rows.subspan(i - 1));
    if (above.alike > 0 && above.unlike == 0 && !all_comments) break;
    if (follows_gap(i + 1) || !(all_comments ? !is_comment(rows[i]) : follows_gap(i))) continue;
    const Contrast contrast = ContrastOf(rows.subspan(i));
    const bool names_all = rows[i].filled == CommonestSize(rows.subspan(i));
    if (names_all && contrast.typed == 0 &&
        contrast.unlike >= std::min<size_t>(2, rows[i].filled)) {
      return i;
    }
    if (names_all && contrast.typed == 0 && contrast.unlike > 0 && above.unlike == 0) return i;
  }
  return std::nullopt;
}

// How many rows stand above the table. They have far fewer cells than its fuller rows, or another
// number of cells where a plain header follows.
size_t CountTitleRows(Rows rows) {
  if (const std::optional<size_t> header = FindHeaderSetApart(rows)) return *header;
  std::vector<size_t> fills;
  for (const Row& row : rows) fills.push_back(row.filled);
  std::ranges::sort(fills);
  const size_t full = fills[fills.size() * 3 / 4];
  const size_t size = CommonestSize(rows);
  const Rows top = rows.first(std::min(rows.size(), kMostTitleRows + 1));
  const auto is_sparse = [&](const Row& row) {
    const bool names_all_but_index = full == 2 && !IsFilled(row.cells.front());
    return (row.filled * 2 <= full && !names_all_but_index) ||
           (row.cells.front().text().starts_with('#') && row.cells.size() != size);
  };
  const size_t regular =
      std::ranges::find_if(
          top, [&](const Row& row) { return !is_sparse(row) && row.cells.size() == size; }) -
      top.begin();
  if (regular > 0 && regular < top.size()) {
    const Contrast contrast = ContrastOf(rows.subspan(regular));
    if (contrast.unlike > 1 && contrast.typed == 0) return regular;
  }
  const size_t first = std::ranges::find_if_not(top, is_sparse) - top.begin();
  if (first == 0 || first == top.size()) return 0;
  if (!StartsWithRecord(rows.subspan(first))) return first;
  // With no header there, a sparse row is a header that has gaps, or is a record itself.
  const auto is_title = [&](const Row& row) {
    return row.filled == 1 && row.look(0) == Look::kText &&
           (row.cells.size() != size || row.line + 1 < rows[first].line);
  };
  size_t titles = 0;
  while (titles < first && is_title(rows[titles])) ++titles;
  return titles;
}

// The first row that is mostly the names of known columns, if it could be the header.
std::optional<size_t> FindKnownHeader(Rows rows, size_t titles, const SourceContext& context) {
  std::unordered_set<std::string> keys;
  for (const Column& column : context.known) {
    for (const std::string& label : {column.name, column.header, column.alias})
      keys.insert(LooseKey(label));
  }
  for (const auto& [header, column] : context.options.renames) keys.insert(LooseKey(header));
  keys.erase("");
  const size_t reach = context.options.skip ? 1 : std::min(rows.size(), kMostTitleRows + 1);
  for (size_t i = 0; i < reach && !keys.empty(); ++i) {
    const size_t matches = std::ranges::count_if(
        rows[i].cells, [&](const Cell& cell) { return keys.contains(LooseKey(cell.text())); });
    if (matches * 2 > rows[i].filled && (i == titles || matches > 1)) return i;
    if (i >= titles && StartsWithRecord(rows.subspan(i))) break;
  }
  return std::nullopt;
}

// Such as a row of units, or the lower half of a header in two rows.
void RefuseSecondHeader(const Row& header, Rows records, std::string_view file) {
  if (records.size() < 2) return;
  const Contrast contrast = ContrastOf(records);
  const Row& row = records.front();
  const bool lacks_first = !IsFilled(row.cells.front());
  const bool only_units =
      lacks_first && contrast.text == 0 && contrast.unlike + contrast.dashes > 0;
  if (contrast.typed > 0 || (contrast.unlike < (lacks_first ? 1U : 2U) && !only_units)) return;
  const bool is_real_header = row.filled > header.filled;
  const std::vector<std::string> flags =
      is_real_header ? std::vector<std::string>{"--skip", std::to_string(row.line - 1)}
                     : std::vector<std::string>{"--skip-first-row"};
  throw Refusal("second_header",
                fmt::format("Line {} of {} looks like a second header row: it has no values where "
                            "the rows below it have numbers, dates or truths.",
                            row.line, file),
                fmt::format("{} with {}, or read it as a record with --header.",
                            is_real_header ? "Make it the header" : "Skip it", Join(flags, " ")))
      .CuredBy(flags);
}

std::vector<Row> FilledRows(std::span<const GridRow> grid, const ReadOptions& options) {
  std::vector<Row> rows;
  for (size_t i = 0; i < grid.size(); ++i) {
    const size_t filled = std::ranges::count_if(grid[i].cells, IsFilled);
    if (filled > 0 && grid[i].line > options.skip.value_or(0)) rows.push_back({grid[i], i, filled});
  }
  return rows;
}

std::string DescribeTitles(Rows titles, std::string_view file) {
  const Cell& first = *std::ranges::find_if(titles.front().cells, IsFilled);
  return fmt::format("{}: skipped {} above the table, from \"{}\". --skip says how many to skip.",
                     file, Counted(std::ssize(titles), "line"), Shorten(Trim(first.text()), 40));
}

}  // namespace

bool IsEmptyRow(std::span<const Cell> cells) { return std::ranges::none_of(cells, IsFilled); }

Layout FindLayout(std::span<const GridRow> grid, const SourceContext& context,
                  std::string_view file) {
  const ReadOptions& options = context.options;
  const std::vector<Row> all = FilledRows(grid, options);
  if (all.empty()) {
    throw Refusal("empty_file",
                  fmt::format("{} is empty{}.", file,
                              options.skip > 0 ? " below the lines that --skip skips" : ""),
                  "Check that it was saved or downloaded in full.");
  }
  const size_t likely_titles = options.skip ? 0 : CountTitleRows(all);
  const std::optional<size_t> known_header =
      options.header == false ? std::nullopt : FindKnownHeader(all, likely_titles, context);
  const size_t titles = known_header.value_or(likely_titles);
  const Rows rows = Rows(all).subspan(titles);
  const bool as_before = context.had_no_header && ContrastOf(rows).unlike == 0;
  const bool has_header =
      options.header.value_or(known_header || !(as_before || StartsWithRecord(rows)));

  const size_t width = has_header ? rows.front().cells.size() : CommonestSize(rows);
  if (width > limits::kColumns) throw TooManyColumns(file);
  Layout layout{.headers = std::vector<std::string>(width), .first_record = rows.front().position};
  for (size_t i = 0; has_header && i < width; ++i)
    layout.headers[i] = Trim(rows.front().cells[i].text());
  const size_t passed =
      std::min<size_t>((has_header ? 1 : 0) + (options.skip_first_row ? 1 : 0), rows.size());
  if (passed > 0) layout.first_record = rows[passed - 1].position + 1;
  if (has_header && !options.header && !options.skip_first_row) {
    RefuseSecondHeader(rows.front(), rows.subspan(1), file);
  }

  layout.detected.Set("header", has_header);
  if (titles > 0 || options.skip > 0) layout.detected.Set("skip", rows.front().line - 1);
  if (titles > 0) layout.notes.push_back(DescribeTitles(Rows(all).first(titles), file));
  if (!has_header && !options.header) {
    layout.notes.push_back(fmt::format(
        "{} seems to have no header, so its columns go by position. --header says that it has one.",
        file));
  }
  return layout;
}

}  // namespace varve::formats
