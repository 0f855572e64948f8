#include "formats/csv/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "formats/csv/sample.h"
#include "formats/values/look.h"

namespace varve::formats {
namespace {

constexpr char kNone = Dialect::kNone;
constexpr std::string_view kDelimiters = ",\t;|";

// Enough to tell whether a delimiter cuts values out whole.
constexpr size_t kRowsToLookAt = 10;

std::optional<char> StatedCharacter(const std::optional<std::string>& text, std::string_view flag) {
  if (!text) return std::nullopt;
  if (*text == "tab" || *text == "\\t") return '\t';
  if (*text == "space") return ' ';
  if (*text == "none" || text->empty()) return kNone;
  const auto byte = static_cast<unsigned char>(text->front());
  if (text->size() == 1 && byte < 0x80 && byte != '\n' && byte != '\r') return text->front();
  throw UsageError(fmt::format("{} cannot be \"{}\".", flag, Shorten(*text)),
                   "Give one ASCII character, or tab, space or none.");
}

bool IsSound(const SampleRow& row) { return row.flaw == Flaw::kNone; }

// How much like a table a dialect makes the text.
struct Fit {
  Dialect dialect;
  size_t width = 1;    // The commonest above one.
  size_t first = 0;    // The first row of that width.
  size_t regular = 0;  // The sound rows of that width.
  size_t rows = 0;
  size_t flawed = 0;
  double typed = 0;  // The share of cells that are numbers, dates or truths.
  bool splits_first_row = false;
  bool gap_above = false;

  // A flawed row may have swallowed many lines, so it is lines that count.
  int64_t regular_lines = 0;

  auto Rank() const { return std::tuple(regular_lines, typed, width); }
};

Fit Measure(const Chunk& head, const Dialect& dialect) {
  const Sample sample = ReadSample(head, dialect);
  Fit fit{.dialect = dialect, .rows = sample.rows.size()};
  std::map<size_t, size_t> widths;
  for (const SampleRow& row : sample.rows) {
    fit.flawed += IsSound(row) ? 0 : 1;
    if (!IsSound(row) || row.cells.size() < 2 || ++widths[row.cells.size()] <= fit.regular)
      continue;
    fit.width = row.cells.size();
    fit.regular = widths[fit.width];
  }
  size_t looked_at = 0;
  for (size_t i = 0; i < sample.rows.size(); ++i) {
    const SampleRow& row = sample.rows[i];
    if (!IsSound(row) || row.cells.size() != fit.width) continue;
    if (looked_at == 0) fit.first = i;
    fit.regular_lines += row.last_line - row.line + 1;
    if (looked_at == kRowsToLookAt) continue;
    ++looked_at;
    fit.typed += static_cast<double>(std::ranges::count_if(row.cells, LooksTyped));
  }
  if (looked_at > 0) fit.typed /= static_cast<double>(looked_at * fit.width);
  fit.splits_first_row = fit.rows > 0 && sample.rows.front().cells.size() > 1;
  fit.gap_above =
      fit.first > 0 && sample.rows[fit.first].line > sample.rows[fit.first - 1].last_line + 1;
  return fit;
}

// A first line with no delimiter is either a title or the header of a single column.
bool IsTable(const Fit& fit, const Chunk& head) {
  if (fit.splits_first_row) return true;
  if (fit.width == 1 || fit.regular * 2 <= fit.rows - fit.first) return false;
  const Sample sample = ReadSample(head, fit.dialect);
  const bool could_be_header = std::ranges::none_of(sample.rows[fit.first].cells, LooksTyped);
  if (fit.gap_above || head.text.starts_with('#')) return could_be_header || fit.regular > 1;
  if (fit.regular < 2) return false;
  if (could_be_header && fit.typed > 0) return true;
  return fit.width > 2 && fit.first <= fit.regular && fit.regular * 5 >= (fit.rows - fit.first) * 4;
}

// Whether the first line is the one column that the dataset has.
bool NamesOnlyColumn(std::string_view text, const Columns& known) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return known.size() == 1 && FindColumn(known, line) == 0;
}

// Spaces are padding only if every delimiter outside quotes has them.
Padding FindPadding(std::string_view text, const Dialect& dialect) {
  if (dialect.delimiter == ' ' || dialect.delimiter == kNone) return Padding::kNone;
  Padding padding = Padding::kNone;
  bool quoted = false;
  bool in_header = true;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    quoted ^= text[i] == dialect.quote;
    if (quoted) continue;
    if (text[i] == '\n' || text[i] == '\r') in_header = padding == Padding::kNone;
    if (text[i] != dialect.delimiter) continue;
    const char next = text[i + 1];
    if (next == '\n' || next == '\r' || next == dialect.delimiter) continue;
    if (next != ' ') {
      if (next == dialect.quote && (padding != Padding::kNone || !in_header)) continue;
      return Padding::kNone;
    }
    const bool wide = (i > 0 && text[i - 1] == ' ') || text.substr(i + 1, 2) == "  ";
    padding = std::max(padding, wide && in_header ? Padding::kAligned : Padding::kOneSpace);
  }
  return padding;
}

bool QuotesEveryCell(std::span<const SampleRow> rows) {
  return !rows.empty() && std::ranges::all_of(rows, [](const SampleRow& row) {
    return IsSound(row) && std::ranges::all_of(row.cells, [](const Cell& cell) {
             return cell.kind == CellKind::kQuoted;
           });
  });
}

// Whether quotes are just text, as they are in many files with tabs or pipes. A quote that is
// never closed is no sign of that: it is more likely a mistake.
bool QuotesAreText(const Chunk& head, const Fit& quoted, const Fit& bare) {
  if (bare.regular + bare.first < bare.rows && bare.dialect.delimiter != kNone) return false;
  bool text_after_quote = false;
  for (const SampleRow& row : ReadSample(head, quoted.dialect).rows) {
    const bool has_quoted = std::ranges::contains(row.cells, CellKind::kQuoted, &Cell::kind);
    if (IsSound(row) && has_quoted && bare.dialect.delimiter != '\t') return false;
    text_after_quote |= row.flaw == Flaw::kTextAfterQuote && row.line == row.last_line;
  }
  return text_after_quote;
}

// Tries the rarer ways to quote, where the usual one does not work.
Fit FitQuoting(const Chunk& head, Dialect dialect, const ReadOptions& options) {
  dialect.padding = FindPadding(head.text, dialect);
  Fit best = Measure(head, dialect);
  if (!options.escape && dialect.quote != kNone &&
      head.text.contains(std::string{'\\', dialect.quote})) {
    dialect.escape = '\\';
    const Fit fit = Measure(head, dialect);
    if (fit.flawed < best.flawed) best = fit;
  }
  if (options.quote || options.escape) return best;
  if (head.text.starts_with('\'')) {
    dialect.quote = dialect.escape = '\'';
    const Sample sample = ReadSample(head, dialect);
    const Fit fit = Measure(head, dialect);
    if (fit.flawed == 0 && fit.rows > 0 && QuotesEveryCell(std::span(sample.rows).first(1)))
      return fit;
  }
  if (best.flawed == 0) return best;
  dialect.quote = dialect.escape = kNone;
  const Fit bare = Measure(head, dialect);
  return QuotesAreText(head, best, bare) ? bare : best;
}

Dialect FindDelimiter(const Chunk& head, Dialect dialect, const SourceContext& context) {
  std::optional<Fit> best;
  for (const char delimiter : NamesOnlyColumn(head.text, context.known) ? "" : kDelimiters) {
    if (delimiter == dialect.quote || !head.text.contains(delimiter)) continue;
    dialect.delimiter = delimiter;
    const Fit fit = FitQuoting(head, dialect, context.options);
    if (IsTable(fit, head) && (!best || fit.Rank() > best->Rank())) best = fit;
  }
  if (best) return best->dialect;
  // If it quotes its commas, a file of one column is comma-separated all the same.
  dialect.delimiter = ',';
  const Fit commas = Measure(head, dialect);
  if (head.text.contains(',') && commas.width == 1 && commas.flawed == 0) return dialect;
  dialect.delimiter = kNone;
  return FitQuoting(head, dialect, context.options).dialect;
}

}  // namespace

Dialect FindDialect(const Chunk& head, const SourceContext& context, std::optional<char> declared) {
  const ReadOptions& options = context.options;
  Dialect dialect{.quote = StatedCharacter(options.quote, "--quote").value_or('"'),
                  .multiline = options.multiline.value_or(true)};
  dialect.escape = StatedCharacter(options.escape, "--escape").value_or(dialect.quote);
  std::optional<char> delimiter = StatedCharacter(options.delimiter, "--delimiter");
  if (delimiter && *delimiter != kNone &&
      (delimiter == dialect.quote || delimiter == dialect.escape)) {
    throw UsageError("The delimiter cannot also be the quote or the escape.",
                     "Give --delimiter, --quote and --escape different characters.");
  }
  if (!delimiter && declared != dialect.quote) delimiter = declared;
  if (!delimiter && options.format == Format::kTsv) delimiter = '\t';
  dialect.delimiter = delimiter.value_or(kNone);
  dialect = delimiter ? FitQuoting(head, dialect, options).dialect
                      : FindDelimiter(head, dialect, context);
  dialect.empty_quotes_are_blank =
      !options.quote && QuotesEveryCell(ReadSample(head, dialect).rows);
  return dialect;
}

std::string SpellCharacter(char character) {
  if (character == '\t') return "tab";
  if (character == ' ') return "space";
  return character == kNone ? "none" : std::string(1, character);
}

}  // namespace varve::formats
