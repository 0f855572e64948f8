#include "engine/sql_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace varve::engine {
namespace {

std::string Quote(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

std::string QuoteName(std::string_view name) { return Quote(name, '"'); }
std::string QuoteText(std::string_view text) { return Quote(text, '\''); }

std::string PrivateName(std::string_view stem, size_t number) {
  return fmt::format("{}{}{}", stem, kPrivateMark, number);
}

bool IsPrivateName(std::string_view name) { return name.contains(kPrivateMark); }

std::string WithoutPrivateMarks(std::string_view text) {
  std::string plain;
  bool in_mark = false;
  for (const char c : text) {
    in_mark = c == kPrivateMark || (in_mark && c >= '0' && c <= '9');
    if (!in_mark) plain += c;
  }
  return plain;
}

std::string Where(std::string_view sql, std::optional<size_t> position) {
  if (!position || *position > sql.size()) return "";
  std::string_view before = sql.substr(0, *position);
  for (const std::string_view start : {kBeforeValue, kBeforeCondition}) {
    if (before.starts_with(start)) before.remove_prefix(start.size());
  }
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return fmt::format(" at line {}, column {}", 1 + std::ranges::count(before, '\n'),
                     1 + std::ranges::count_if(line, StartsCharacter));
}

}  // namespace varve::engine
