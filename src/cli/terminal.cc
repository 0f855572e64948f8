#include "cli/terminal.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"

namespace varve::cli {
namespace {

constexpr size_t kWidestCell = 200;

// Calls `visit` with each character and its bytes; the character is negative if they are not UTF-8.
void ForEachCharacter(std::string_view text, auto visit) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);  // NOLINT(bugprone-*): ICU's macro.
    visit(character, text.substr(start, at - start));
  }
}

size_t Width(std::string_view text) {
  size_t width = 0;
  ForEachCharacter(text, [&](UChar32 character, std::string_view) {
    if (u_charType(character) == U_NON_SPACING_MARK || u_charType(character) == U_FORMAT_CHAR)
      return;
    const int32_t kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = write(descriptor, text.data(), text.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) text.remove_prefix(size);
  }
  return true;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (character < 0) {
      printable += "\uFFFD";
    } else if (character == '\n' || character == '\r' || character == '\t') {
      printable += character == '\n' ? "\\n" : (character == '\r' ? "\\r" : "\\t");
    } else if (u_charType(character) == U_CONTROL_CHAR) {
      printable += fmt::format("\\x{:02x}", character);
    } else {
      printable += bytes;
    }
  });
  return printable;
}

std::string Shown(const Json& value) {
  if (value.is_null()) return "NULL";
  const bool nested = value.kind() == Json::Kind::kArray || value.kind() == Json::Kind::kObject;
  return nested ? value.Dump() : value.text();
}

std::string Count(const Json& number) { return Grouped(number.AsInt()); }

std::string Moment(const Json& time) {
  std::string text = time.text().substr(0, time.text().find_first_of(".Z"));
  std::ranges::replace(text, 'T', ' ');
  return text;
}

std::string Size(int64_t bytes) {
  if (bytes < 1000) return Counted(bytes, "byte");
  double size = static_cast<double>(bytes) / 1000;
  std::string_view prefixes = "kMGTP";
  while (size >= 999.95 && prefixes.size() > 1) {
    size /= 1000;
    prefixes.remove_prefix(1);
  }
  return fmt::format("{:.1f} {}B", size, prefixes.front());
}

std::string Listed(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list.items()) texts.push_back(Shown(item));
  return Join(texts);
}

Table::Table(std::vector<std::string> headings) : has_headings_(!headings.empty()) {
  if (has_headings_) Add(std::move(headings));
}

void Table::AlignRight(std::initializer_list<size_t> columns) { right_.insert(columns); }

void Table::Add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::Render(std::string_view indent, bool compact) const {
  std::vector<size_t> widths;
  std::vector<bool> shown;
  for (const std::vector<std::string>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    shown.resize(widths.size(), !compact);
    const bool is_heading = has_headings_ && &row == rows_.data();
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(Width(row[i]), kWidestCell));
      if (!is_heading && !row[i].empty()) shown[i] = true;
    }
  }
  std::string text;
  const auto render = [&](const std::vector<std::string>& row) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      if (!shown[i]) continue;
      const std::string padding(widths[i] - std::min(Width(row[i]), widths[i]), ' ');
      line += (right_.contains(i) ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  };
  for (const std::vector<std::string>& row : rows_) {
    render(row);
    if (!has_headings_ || &row != rows_.data()) continue;
    std::vector<std::string> rules;
    rules.reserve(widths.size());
    for (const size_t width : widths) rules.emplace_back(width, '-');
    render(rules);
  }
  return text;
}

void PrintOut(std::string_view text) {
  if (WriteAll(STDOUT_FILENO, text)) return;
  if (errno == EPIPE) throw OutputClosed();
  throw SystemFailure("write the answer", errno);
}

void PrintErr(std::string_view text) { WriteAll(STDERR_FILENO, text); }

}  // namespace varve::cli
