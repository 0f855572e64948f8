#include "engine/tokens.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/limits.h"
#include "engine/faults.h"

namespace varve::engine {
namespace {

// Legal inside an SQL name, and never part of a column's.
constexpr char kDotStandIn = '$';

// The most tokens in all the copies that the parser makes.
constexpr size_t kCopiedTokens = 40 * limits::kSqlCharacters;

constexpr auto kAfterSelectList =
    Spelled("from", "where", "group", "having", "qualify", "window", "order", "limit", "offset",
            "fetch", "union", "except", "intersect", "using", "tablesample", "on", ";");

// A pair of brackets, or a CASE and its END. The parser copies each CTE for every other in its
// WITH, and the operand of a CASE for every WHEN. Nested, those copies multiply.
struct Level {
  bool is_cte = false;
  bool is_case = false;
  size_t plain_tokens = 0;
  size_t copied_tokens = 0;
  size_t copies = 0;

  size_t Cost() const { return plain_tokens + copied_tokens * (copies + (is_case ? 0 : 4)); }
};

bool EndsSelectList(std::span<const Token> tokens, size_t i) {
  if (!std::ranges::contains(kAfterSelectList, tokens[i].text)) return false;
  // As in a.order, WITHIN GROUP, IS DISTINCT FROM and DISTINCT ON.
  const std::string& previous = tokens[i - 1].text;
  return previous != "." && previous != "within" && previous != "distinct";
}

}  // namespace

void CheckNesting(std::span<const Token> tokens) {
  std::vector<Level> open(1);
  std::string_view previous;
  for (const Token& token : tokens) {
    const std::string_view word = previous == "." || previous == "as" ? "" : token.text.c_str();
    Level& level = open.back();
    ++level.plain_tokens;
    if (token.Opens() || word == "case") {
      if (open.size() > limits::kSqlDepth) throw TooDeep();
      open.push_back(
          {.is_cte = previous == "as" || previous == "materialized", .is_case = word == "case"});
    } else if (level.is_case && word == "when") {
      if (level.copies++ == 0) std::swap(level.copied_tokens, level.plain_tokens);
    } else if (open.size() > 1 && (token.Closes() || (level.is_case && word == "end"))) {
      Level& outer = open[open.size() - 2];
      outer.copies += level.is_cte ? 1 : 0;
      (level.is_cte ? outer.copied_tokens : outer.plain_tokens) += level.Cost();
      open.pop_back();
    }
    if (open.back().Cost() > kCopiedTokens) throw TooIntricate();
    previous = token.text;
  }
}

void JoinListedNames(std::span<const Token> tokens, std::string& sql) {
  const auto text = [&](size_t i) -> std::string_view {
    return i < tokens.size() ? tokens[i].text : std::string_view();
  };
  int depth = 0;
  bool after_set = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += (tokens[i].Opens() ? 1 : 0) - (tokens[i].Closes() ? 1 : 0);
    after_set = after_set || (depth == 0 && text(i) == "set");
    const bool assigns = after_set && depth == 0 && (text(i) == "set" || text(i) == ",");
    const bool bracketed = text(i + 1) == "(";
    const bool lists = text(i) == "using" || text(i) == "insert" || text(i - 1) == "into" ||
                       (text(i - 1) == "as" && text(i - 3) == "into");
    if (!assigns && !(bracketed && lists)) continue;

    const size_t first = i + (bracketed ? 2 : 1);
    size_t end = first;
    const auto is_name = [&](size_t at) {
      return at < tokens.size() && (tokens[at].is_word || text(at) == "\"");
    };
    while (is_name(end) && (text(end + 1) == "." || (bracketed && text(end + 1) == ","))) end += 2;
    if (!is_name(end) || text(end + 1) != (bracketed ? ")" : "=")) continue;
    for (size_t dot = first + 1; dot < end; dot += 2) {
      if (text(dot) == "." && tokens[dot - 1].is_word && tokens[dot + 1].is_word) {
        sql[tokens[dot].start] = kDotStandIn;
      }
    }
  }
}

std::string ListedName(std::string name) {
  std::ranges::replace(name, kDotStandIn, '.');
  return name;
}

std::vector<Extent> SelectedColumns(std::span<const Token> tokens, size_t sql_size) {
  std::vector<Extent> columns;
  // For each open bracket, the first token of the column being read there, if any is.
  std::vector<std::optional<size_t>> firsts(1);
  const auto end_column = [&](size_t end) {
    const std::optional<size_t> first = std::exchange(firsts.back(), std::nullopt);
    if (first && *first < tokens.size()) columns.push_back({tokens[*first].start, end});
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.Opens()) {
      firsts.emplace_back();
    } else if (token.Closes() && firsts.size() > 1) {
      end_column(token.start);
      firsts.pop_back();
      // The brackets of DISTINCT ON come before the first column.
      if (firsts.back() && tokens[*firsts.back()].text == "on") firsts.back() = i + 1;
    } else if (token.text == "select" ||
               (firsts.back() == i && (token.text == "distinct" || token.text == "all"))) {
      firsts.back() = i + 1;
    } else if (firsts.back() && (token.text == "," || EndsSelectList(tokens, i))) {
      end_column(token.start);
      if (token.text == ",") firsts.back() = i + 1;
    }
  }
  end_column(sql_size);
  return columns;
}

}  // namespace varve::engine
