#include "formats/csv/csv_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/csv/dialect.h"
#include "formats/csv/sample.h"
#include "formats/csv/table.h"

namespace varve::formats {
namespace {

constexpr size_t kHeadBytes = 128 * limits::kKiB;
constexpr size_t kChunkBytes = limits::kMiB;

void RefuseIfBinary(std::string_view text, const std::string& file, const ReadOptions& options) {
  const auto controls = std::ranges::count_if(
      text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1B'); });
  if (options.delimiter || controls < 4 || controls * 30 < std::ssize(text)) return;
  throw Refusal("binary_file",
                fmt::format("{} is a binary file of a kind that varve does not read.", file),
                "Save it as CSV, JSON, Parquet or .xlsx. If it is text, give its --encoding.");
}

// Excel reads a first line of `sep=;` as naming the delimiter.
std::optional<char> DeclaredDelimiter(std::string_view text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.size() == 7 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, 5);
  if (line.size() != 5 || !EqualIgnoringCase(line.substr(0, 4), "sep=")) return std::nullopt;
  return line.back();
}

// The start of the text from this line on, past any run of empty lines.
Chunk ReadHead(const Input& input, const std::string& encoding, int64_t first_line) {
  Splitter splitter(OpenText(input, encoding), input.name);
  splitter.SkipTo(first_line);
  while (true) {
    Chunk head = splitter.Next({.multiline = false}, kHeadBytes);
    if (head.last || !Trim(head.text).empty()) return head;
  }
}

class CsvSource final : public Source {
 public:
  CsvSource(const Input& input, const SourceContext& context)
      : input_(input), encoding_(FindEncoding(input, context.options.encoding)) {
    const ReadOptions& options = context.options;
    Chunk head = ReadHead(input, encoding_, std::min(options.skip.value_or(0), INT64_MAX - 1) + 1);
    RefuseIfBinary(head.text, input.name, options);
    const std::optional<char> declared = DeclaredDelimiter(head.text);
    if (declared) head = ReadHead(input, encoding_, head.first_line + 1);
    table_ = {.file = input.name,
              .dialect = FindDialect(head, context, declared),
              .seeks_footer = !options.skip_footer,
              .skips_bad_lines = options.skip_bad_lines,
              .pads_short_lines = options.pad_short_lines};
    FindTable(ReadSample(head, table_.dialect), context);
    if (options.skip_footer > 0) table_.footer_line = FindFooter(*options.skip_footer);
    if (table_.dialect.empty_quotes_are_blank &&
        head.text.contains(std::string(2, table_.dialect.quote))) {
      notes_.push_back(
          fmt::format("{} quotes every cell, so an empty one was read as blank.", input.name));
    }
  }

  Format format() const override {
    return table_.dialect.delimiter == '\t' ? Format::kTsv : Format::kCsv;
  }

  Json detected() const override {
    const Dialect& dialect = table_.dialect;
    Json detected = Json::Object({{"encoding", encoding()},
                                  {"delimiter", SpellCharacter(dialect.delimiter)},
                                  {"quote", SpellCharacter(dialect.quote)},
                                  {"escape", SpellCharacter(dialect.escape)}});
    for (const auto& [key, value] : layout_.members()) detected.Set(key, value);
    return detected;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = notes_;
    if (const std::string traits = Join(UnusualTraits(), " and "); !traits.empty()) {
      notes.insert(notes.begin(), fmt::format("{} was read with {}.", input_.name, traits));
    }
    const std::lock_guard lock(mutex_);
    if (skipped_.empty_rows > 0) {
      notes.push_back(
          fmt::format("{}: skipped {}.", input_.name, Counted(skipped_.empty_rows, "empty row")));
    }
    if (skipped_.bad_lines > 0) {
      notes.push_back(fmt::format(
          "{}: skipped {} that did not fit: {}{}.", input_.name,
          Counted(skipped_.bad_lines, "line"), fmt::join(skipped_.first_bad_lines, ", "),
          skipped_.bad_lines > std::ssize(skipped_.first_bad_lines) ? " and more" : ""));
    }
    return notes;
  }

  RawStream Open() const override {
    Splitter splitter = OpenAtFirstRecord();
    const std::lock_guard lock(mutex_);
    skipped_ = {};
    return [this, splitter = std::move(splitter)] mutable -> Task<RawBlock> {
      if (splitter.done()) return nullptr;
      return [this, chunk = splitter.Next(table_.dialect, kChunkBytes, table_.headers.size())] {
        return Read(chunk);
      };
    };
  }

 private:
  RawBlock Read(const Chunk& chunk) const {
    Skipped skipped;
    RawBlock block = ReadRows(chunk, table_, skipped);
    const std::lock_guard lock(mutex_);
    skipped_.Merge(skipped);
    return block;
  }

  Splitter OpenAtFirstRecord() const {
    const auto remember = [this](const std::string& encoding) {
      const std::lock_guard lock(mutex_);
      late_encoding_ = encoding;
    };
    Splitter splitter(OpenText(input_, encoding_, remember), input_.name);
    splitter.SkipTo(table_.first_line);
    return splitter;
  }

  void FindTable(const Sample& sample, const SourceContext& context) {
    Layout layout = FindLayout(sample.AsGrid(), context, input_.name);
    const std::span<const SampleRow> above = std::span(sample.rows).first(layout.first_record);
    const std::span<const SampleRow> records = std::span(sample.rows).subspan(layout.first_record);
    for (const SampleRow& row : above) RefuseIfRunsOn(row);
    table_.first_line = above.empty() ? records.front().line : above.back().last_line + 1;
    table_.headers = std::move(layout.headers);
    table_.has_header = layout.detected["header"].AsBool();
    table_.seeks_repeated_header =
        table_.has_header && !context.options.header && table_.headers.size() > 1;
    table_.fewest_cells = table_.headers.size();
    if (table_.has_header) AllowUnnamedEnd(records);
    if (table_.has_header && !above.empty()) AllowRowNames(above.back(), records);
    // It is how a blank is written in the export of a dataset with one column.
    table_.empty_lines_are_records =
        table_.headers.size() == 1 && context.known.size() == 1 && !context.known.front().required;
    layout_ = std::move(layout.detected);
    notes_ = std::move(layout.notes);
  }

  // A quote that is open above the records would hide some of them.
  void RefuseIfRunsOn(const SampleRow& row) const {
    if (row.flaw == Flaw::kNone || (row.flaw == Flaw::kTextAfterQuote && row.line == row.last_line))
      return;
    throw Refusal("bad_header",
                  fmt::format("Line {} of {} has a quote that is not closed where its cell ends.",
                              row.line, input_.name),
                  "Close the quote, or read quotes as plain text with --quote none.")
        .CuredBy({"--quote", "none"});
  }

  // Some programs end the header with a delimiter and not the records, or the reverse.
  void AllowUnnamedEnd(std::span<const SampleRow> records) {
    std::vector<std::string>& headers = table_.headers;
    size_t named = headers.size();
    while (named > 1 && headers[named - 1].empty()) --named;
    const auto sized = [&](size_t size) {
      return std::ranges::count_if(records,
                                   [&](const SampleRow& row) { return row.cells.size() == size; });
    };
    if (sized(named) * 2 > std::ssize(records)) table_.fewest_cells = named;
    if (records.empty() || sized(headers.size() + 1) * 2 <= std::ssize(records)) return;
    const bool ends_empty = std::ranges::all_of(records, [&](const SampleRow& row) {
      return row.cells.size() != headers.size() + 1 || row.cells.back().size == 0;
    });
    if (ends_empty && headers.size() < limits::kColumns) headers.emplace_back();
  }

  // R writes a quoted name before each record, and no header for it.
  void AllowRowNames(const SampleRow& header, std::span<const SampleRow> records) {
    const auto is_quoted = [](const Cell& cell) { return cell.kind == CellKind::kQuoted; };
    const auto has_name = [&](const SampleRow& row) {
      return row.cells.size() == table_.headers.size() + 1 && is_quoted(row.cells.front());
    };
    if (records.empty() || table_.headers.size() == limits::kColumns ||
        !std::ranges::all_of(header.cells, is_quoted) || !std::ranges::all_of(records, has_name)) {
      return;
    }
    table_.headers.emplace(table_.headers.begin());
    table_.fewest_cells = table_.headers.size();
  }

  // The line on which the last so many records start, short of one that may hide others.
  int64_t FindFooter(int64_t records) const {
    std::deque<int64_t> lines;
    for (Splitter splitter = OpenAtFirstRecord(); !splitter.done();) {
      const Chunk chunk = splitter.Next(table_.dialect, kChunkBytes);
      std::string unescaped;
      RecordReader reader(chunk.text, chunk.first_line, table_.dialect, unescaped);
      for (Record record; reader.Next(record);) {
        if (!IsEmpty(record)) lines.push_back(record.line);
        if (RunsOn(record)) lines.clear();
        if (std::ssize(lines) > records) lines.pop_front();
      }
    }
    return lines.empty() ? table_.footer_line : lines.front();
  }

  std::string encoding() const {
    const std::lock_guard lock(mutex_);
    if (!late_encoding_.empty()) return late_encoding_;
    return encoding_ == kAsciiSoFar ? "utf-8" : encoding_;
  }

  std::vector<std::string> UnusualTraits() const {
    const Dialect& dialect = table_.dialect;
    std::vector<std::string> traits;
    if (encoding() != "utf-8") traits.push_back("the encoding " + encoding());
    if (dialect.delimiter != ',' && dialect.delimiter != Dialect::kNone) {
      traits.push_back(fmt::format("the delimiter `{}`", SpellCharacter(dialect.delimiter)));
    }
    if (dialect.padding != Padding::kNone) traits.emplace_back("spaces beside each delimiter");
    if (dialect.quote == Dialect::kNone) {
      traits.emplace_back("quotes as plain text");
    } else if (dialect.quote != '"') {
      traits.push_back(fmt::format("the quote `{}`", dialect.quote));
    }
    if (dialect.escape != dialect.quote) {
      traits.push_back(fmt::format("the escape `{}`", SpellCharacter(dialect.escape)));
    }
    return traits;
  }

  Input input_;
  std::string encoding_;
  TextTable table_;
  Json layout_;
  std::vector<std::string> notes_;

  // What the latest stream has met.
  mutable std::mutex mutex_;
  mutable Skipped skipped_;
  mutable std::string late_encoding_;
};

}  // namespace

std::unique_ptr<Source> OpenCsv(const Input& input, const SourceContext& context) {
  return std::make_unique<CsvSource>(input, context);
}

}  // namespace varve::formats
