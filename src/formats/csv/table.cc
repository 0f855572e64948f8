#include "formats/csv/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/grid.h"

namespace varve::formats {
namespace {

constexpr size_t kBadLinesNamed = 10;
constexpr size_t kLongestFooter = 50;

struct Storage {
  std::shared_ptr<arrow::Buffer> text;
  std::string unescaped;
};

void CheckSizes(const Record& record, std::string_view file) {
  const bool large_record = record.text.size() > limits::kRecordBytes;
  if (!large_record &&
      (record.flaw == Flaw::kUnclosedQuote ||
       std::ranges::max(record.cells, {}, &Cell::size).size <= limits::kCellBytes)) {
    return;
  }
  throw Refusal(
      large_record ? "record_too_large" : "cell_too_large",
      fmt::format("{} has a {} of more than {} MiB at line {}.", file,
                  large_record ? "record" : "cell",
                  (large_record ? limits::kRecordBytes : limits::kCellBytes) / limits::kMiB,
                  Grouped(record.line)),
      "Look for a stray quote on that line, or keep so large a value in a file of its own.");
}

bool RepeatsHeader(const Record& record, const TextTable& table) {
  if (!table.seeks_repeated_header || record.cells[0].size < table.headers[0].size()) return false;
  const auto same = [](const Cell& cell, std::string_view header) {
    return cell.text().ends_with(header) &&
           (cell.size == header.size() || cell.text().starts_with("\uFEFF"));
  };
  return std::ranges::equal(record.cells, table.headers, same);
}

bool Fits(const Record& record, const TextTable& table) {
  const size_t count = record.cell_count;
  return record.flaw == Flaw::kNone && count <= table.headers.size() &&
         (count >= table.fewest_cells || table.pads_short_lines) && !RepeatsHeader(record, table);
}

Fault ShapeFault(const Record& record, const TextTable& table, size_t row) {
  Fault fault{.row = static_cast<uint32_t>(row),
              .value = std::string(record.text),
              .rule = "shape",
              .flags = {"--skip-bad-lines"}};
  if (record.flaw != Flaw::kNone) {
    fault.detail = record.flaw == Flaw::kUnclosedQuote ? "has a quote that is never closed"
                                                       : "has text after a closing quote";
  } else if (RepeatsHeader(record, table)) {
    fault.detail = "repeats the header";
  } else {
    fault.detail =
        fmt::format("has {}; {} {}", Counted(static_cast<int64_t>(record.cell_count), "cell"),
                    table.has_header ? "the header has" : "other lines have", table.headers.size());
  }
  if (RunsOn(record)) {
    const bool ends_with_line = record.text.ends_with('\n') || record.text.ends_with('\r');
    fault.detail += fmt::format(", and runs on to line {}",
                                Grouped(record.last_line - (ends_with_line ? 1 : 0)));
    fault.flags.emplace_back("--no-multiline");
  }
  return fault;
}

class RowCollector {
 public:
  RowCollector(const Chunk& chunk, const TextTable& table, Skipped& skipped)
      : chunk_(chunk), table_(table), skipped_(skipped) {
    const size_t most_rows =
        std::min<size_t>(chunk.line_ends, chunk.text.size() / table.headers.size()) + 1;
    block_.lines.reserve(most_rows);
    block_.fields.resize(table.headers.size());
    for (size_t i = 0; i < table.headers.size(); ++i) {
      block_.fields[i].header = table.headers[i];
      block_.fields[i].cells.reserve(most_rows);
    }
  }

  RawBlock Collect() && {
    const auto storage = std::make_shared<Storage>(chunk_.storage);
    RecordReader reader(chunk_.text, chunk_.first_line, table_.dialect, storage->unescaped);
    for (Record record; reader.Next(record) && record.line < table_.footer_line;) Take(record);
    if (chunk_.last && table_.seeks_footer) MarkFooter();

    block_.bytes = chunk_.file_bytes;
    block_.storage = storage;
    block_.text = chunk_.text;
    return std::move(block_);
  }

 private:
  void Take(const Record& record) {
    if (record.text.size() > limits::kCellBytes) CheckSizes(record, table_.file);
    if (IsEmpty(record) && !table_.empty_lines_are_records) {
      skipped_.empty_rows += record.cell_count == table_.headers.size() ? 1 : 0;
      return;
    }
    const bool fits = Fits(record, table_);
    if (!fits && table_.skips_bad_lines && !RunsOn(record)) {
      ++skipped_.bad_lines;
      if (skipped_.first_bad_lines.size() < kBadLinesNamed)
        skipped_.first_bad_lines.push_back(record.line);
      return;
    }
    const size_t row = block_.lines.size();
    if (!fits) block_.faults.push_back(ShapeFault(record, table_, row));
    if (chunk_.last) {
      const bool sparse = !fits && record.cell_count * 2 <= table_.headers.size();
      ends_.push_back({record.text, sparse && record.flaw == Flaw::kNone, skipped_.bad_lines});
    }
    block_.lines.push_back(record.line);
    const size_t filled = fits ? record.cell_count : 0;
    RawField* const fields = block_.fields.data();
    const Cell* const cells = record.cells.data();
    for (size_t i = 0; i < filled; ++i) fields[i].cells.push_back(cells[i]);
    for (size_t i = filled; i < block_.fields.size(); ++i) fields[i].cells.emplace_back();
  }

  // How many of the rows just above `end` are totals or notes.
  size_t CountFullFooterRows(size_t end) const {
    const size_t first = end - std::min(end, kLongestFooter);
    const size_t width = block_.fields.size();
    std::vector<Cell> cells;
    cells.reserve((end - first) * width);
    std::vector<GridRow> rows;
    for (size_t row = first; row < end; ++row) {
      for (const RawField& field : block_.fields) cells.push_back(field.cells[row]);
      rows.push_back({std::span(cells).last(width), block_.lines[row]});
    }
    return CountFooterRows(rows, width);
  }

  void MarkFooter() {
    const size_t end = block_.lines.size();
    size_t first = end;
    while (first > 0 && end - first < kLongestFooter) {
      const size_t more = ends_[first - 1].sparse ? 1 : CountFullFooterRows(first);
      if (more == 0) break;
      first -= more;
    }
    if (first == 0 || first == end) return;
    const size_t lines = end - first + (skipped_.bad_lines - ends_[first].skipped_before);
    std::erase_if(block_.faults, [&](const Fault& fault) { return fault.row >= first; });
    for (size_t row = first; row < end; ++row) {
      block_.faults.push_back(FooterFault(row, std::string(ends_[row].text), lines));
      for (RawField& field : block_.fields) field.cells[row] = {};
    }
  }

  // What a row of the last chunk was, in case it proves to be in a footer.
  struct End {
    std::string_view text;
    bool sparse = false;
    int64_t skipped_before = 0;
  };

  const Chunk& chunk_;
  const TextTable& table_;
  Skipped& skipped_;
  RawBlock block_;
  std::vector<End> ends_;
};

}  // namespace

void Skipped::Merge(const Skipped& other) {
  empty_rows += other.empty_rows;
  bad_lines += other.bad_lines;
  first_bad_lines.insert(first_bad_lines.end(), other.first_bad_lines.begin(),
                         other.first_bad_lines.end());
  std::ranges::sort(first_bad_lines);
  if (first_bad_lines.size() > kBadLinesNamed) first_bad_lines.resize(kBadLinesNamed);
}

RawBlock ReadRows(const Chunk& chunk, const TextTable& table, Skipped& skipped) {
  return RowCollector(chunk, table, skipped).Collect();
}

}  // namespace varve::formats
