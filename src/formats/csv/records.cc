#include "formats/csv/records.h"

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"
#include "formats/bytes/scan.h"

namespace varve::formats {
namespace {

struct Quoted {
  const char* end = nullptr;  // At the closing quote, or where the search gave up.
  int64_t line_ends = 0;
  bool closed = false;
  bool has_escapes = false;
};

bool IsEscape(const char* at, const char* end, const Dialect& dialect) {
  return end - at >= 2 && ((*at == dialect.quote && at[1] == dialect.quote) ||
                           (*at == dialect.escape && (at[1] == dialect.quote || at[1] == *at)));
}

// `at` is just past the opening quote.
Quoted ScanQuoted(const char* at, const char* end, const Dialect& dialect) {
  Quoted quoted;
  while (true) {
    quoted.end = at = FindAny(at, end, dialect.quote, dialect.escape, '\n', '\r');
    if (at == end) return quoted;
    if (IsEscape(at, end, dialect)) {
      quoted.has_escapes = true;
      at += 2;
    } else if (*at == dialect.quote) {
      quoted.closed = true;
      return quoted;
    } else if (*at == dialect.escape) {
      ++at;
    } else {
      if (!dialect.multiline) return quoted;
      ++quoted.line_ends;
      at = AfterLineEnd(at, end);
    }
  }
}

bool StartsCell(const char* begin, const char* at, const Dialect& dialect) {
  while (dialect.padding != Padding::kNone && at != begin && at[-1] == ' ') --at;
  return at == begin || at[-1] == dialect.delimiter || at[-1] == '\n' || at[-1] == '\r';
}

Cell BareCell(const char* begin, const char* end) {
  return {begin, static_cast<uint32_t>(end - begin),
          begin == end ? CellKind::kBlank : CellKind::kBare};
}

}  // namespace

RecordReader::RecordReader(std::string_view text, int64_t first_line, const Dialect& dialect,
                           std::string& unescaped)
    : at_(text.data()),
      end_(text.data() + text.size()),
      line_(first_line),
      dialect_(dialect),
      stops_(text, dialect.delimiter),
      unescaped_(unescaped),
      cells_(limits::kColumns + 1) {}

bool RecordReader::Next(Record& record) {
  if (at_ == end_) return false;
  record.line = line_;
  record.flaw = Flaw::kNone;
  const char* at = at_;
  const char* const end = end_;
  const char delimiter = dialect_.delimiter;
  const char quote = dialect_.quote;
  const bool padded = dialect_.padding != Padding::kNone;
  Cell* const cells = cells_.data();
  Stops stops = stops_;
  size_t count = 0;
  for (;; ++at) {
    Cell& cell = cells[count < limits::kColumns ? count : limits::kColumns];
    ++count;
    if (padded) {
      at = TakePadded(at, count == 1, cell, record.flaw);
    } else if (at != end && *at == quote) {
      at = TakeQuoted(at, cell, record.flaw);
    } else {
      const char* const stop = stops.From(at);
      cell = BareCell(at, stop);
      at = stop;
    }
    if (at == end || *at != delimiter) break;
  }
  stops_ = stops;
  record.cells = {cells, std::min(count, cells_.size())};
  record.cell_count = count;
  record.text = {at_, at};
  record.last_line = line_++;
  at_ = AfterLineEnd(at, end);
  return true;
}

const char* RecordReader::TakeQuoted(const char* at, Cell& cell, Flaw& flaw) {
  const Quoted quoted = ScanQuoted(at + 1, end_, dialect_);
  line_ += quoted.line_ends;
  std::string_view text(at + 1, quoted.end);
  if (quoted.has_escapes) text = Unescape(text);
  const bool blank = text.empty() && dialect_.empty_quotes_are_blank;
  cell = {text.data(), static_cast<uint32_t>(text.size()),
          blank ? CellKind::kBlank : CellKind::kQuoted};
  if (!quoted.closed) {
    flaw = Flaw::kUnclosedQuote;
    return quoted.end;
  }
  at = quoted.end + 1;
  if (at != end_ && *at == dialect_.delimiter) return at;
  const char* const stop = FindAny(at, end_, dialect_.delimiter, '\n', '\r');
  if (std::any_of(at, stop, [](char c) { return c != ' '; })) flaw = Flaw::kTextAfterQuote;
  return stop;
}

const char* RecordReader::TakePadded(const char* at, bool first, Cell& cell, Flaw& flaw) {
  const char* text = std::find_if(at, end_, [](char c) { return c != ' '; });
  if (text != end_ && *text == dialect_.quote) return TakeQuoted(text, cell, flaw);
  const char* const stop = FindAny(text, end_, dialect_.delimiter, '\n', '\r');
  const char* text_end = stop;
  if (dialect_.padding == Padding::kOneSpace) {
    text = first ? at : std::min(text, at + 1);
  } else {
    while (text_end != text && text_end[-1] == ' ') --text_end;
  }
  cell = BareCell(text, text_end);
  return stop;
}

std::string_view RecordReader::Unescape(std::string_view text) {
  // Room for all that is left, so that earlier cells never move.
  if (unescaped_.empty()) unescaped_.reserve(end_ - text.data());
  const size_t start = unescaped_.size();
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const char* stop = FindAny(at, end, dialect_.quote, dialect_.escape);
    unescaped_.append(at, stop);
    if (stop == end) break;
    if (IsEscape(stop, end, dialect_)) ++stop;
    unescaped_ += *stop;
    at = stop + 1;
  }
  return std::string_view(unescaped_).substr(start);
}

bool IsEmpty(const Record& record) {
  return record.cell_count == record.cells.size() &&
         std::ranges::all_of(record.cells,
                             [](const Cell& cell) {
                               if (cell.kind != CellKind::kBare)
                                 return cell.kind == CellKind::kBlank;
                               return cell.data[0] <= ' ' && Trim(cell.text()).empty();
                             }) &&
         record.flaw == Flaw::kNone;
}

bool RunsOn(const Record& record) {
  return record.flaw != Flaw::kNone && Trim(record.text).find_first_of("\r\n") != std::string::npos;
}

std::optional<size_t> FindRecordsPast(std::string_view text, size_t size, const Dialect& dialect) {
  if (size >= text.size()) return std::nullopt;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const char* const goal = begin + size;
  for (const char* at = dialect.multiline ? begin : goal;;) {
    if (at < goal) {
      const void* const quote = std::memchr(at, dialect.quote, goal - at);
      at = quote == nullptr ? goal : static_cast<const char*>(quote);
    }
    at = FindAny(at, end, dialect.quote, '\n', '\r');
    if (at == end) return std::nullopt;
    if (*at != dialect.quote) return AfterLineEnd(at, end) - begin;
    if (dialect.multiline && StartsCell(begin, at, dialect)) {
      at = ScanQuoted(at + 1, end, dialect).end;
      if (at == end) return std::nullopt;
    }
    ++at;
  }
}

}  // namespace varve::formats
