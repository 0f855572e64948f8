#include "trino/tokens.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::trino {
namespace {

using enum Token::Kind;

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kSymbols = "()[]{},.;:+-*/%=<>!|&^";
constexpr std::string_view kWordCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

Error NotClosed(std::string_view what, std::string_view sql, size_t begin) {
  return RefusalAt("bad_sql", fmt::format("Nothing closes the {} that starts", what), sql, begin,
                   "Close it.");
}

// A doubled quote stands for one, and a backslash is nothing special.
Token Quoted(std::string_view sql, size_t begin) {
  const char quote = sql[begin];
  std::string content;
  for (size_t at = begin + 1; at < sql.size(); ++at) {
    if (sql[at] == quote) {
      ++at;
      if (!sql.substr(at).starts_with(quote))
        return quote == '"' ? Token{kQuotedName, begin, at, Lower(content)}
                            : Token{kText, begin, at};
    }
    content += sql[at];
  }
  throw NotClosed("quote", sql, begin);
}

Token TokenAt(std::string_view sql, size_t begin) {
  const std::string_view rest = sql.substr(begin);
  const char first = rest.front();
  if (first == '"' || first == '\'') return Quoted(sql, begin);
  if (rest.starts_with("--"))
    return {kComment, begin, std::min(sql.find_first_of("\r\n", begin), sql.size())};
  if (rest.starts_with("/*")) {
    const size_t close = sql.find("*/", begin + 2);
    if (close == std::string_view::npos) throw NotClosed("comment", sql, begin);
    return {kComment, begin, close + 2};
  }
  if (first == '?') return {kParameter, begin, begin + 1};
  if (kSymbols.contains(first)) return {kSymbol, begin, begin + 1, std::string(1, first)};
  const size_t word = first == '$' ? begin + 1 : begin;
  const size_t end = std::min(sql.find_first_not_of(kWordCharacters, word), sql.size());
  if (end == word) {
    throw RefusalAt("bad_sql", "Trino's SQL has no use for the character", sql, begin,
                    "Put text in single quotes, and an unusual name in double quotes.");
  }
  return {first == '$' ? kParameter : kWord, begin, end, Lower(sql.substr(word, end - word))};
}

}  // namespace

std::vector<Token> Tokenize(std::string_view sql) {
  std::vector<Token> tokens;
  for (size_t at = sql.find_first_not_of(kSpaces); at != std::string_view::npos;
       at = sql.find_first_not_of(kSpaces, tokens.back().end)) {
    tokens.push_back(TokenAt(sql, at));
  }
  return tokens;
}

Error RefusalAt(std::string code, std::string_view what, std::string_view sql, size_t position,
                std::string hint) {
  return Refusal(std::move(code), fmt::format("{}{}.", what, engine::Where(sql, position)),
                 std::move(hint));
}

}  // namespace varve::trino
