#include "engine/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <duckdb/common/error_data.hpp>
#include <duckdb/parser/parser.hpp>
#include <span>

#include "base/limits.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

// Legal inside an SQL name, and never part of a column's.
constexpr char kDotStandIn = '$';

// The parser copies each CTE once for every other in its WITH, at every level of nesting. This
// bounds the tokens in all those copies.
constexpr size_t kExpandedTokens = 40 * limits::kSqlCharacters;

struct Token {
  size_t start = 0;
  std::string text;  // A bare word in lowercase, or else the first character.
  bool is_word = false;

  bool Opens() const { return text == "(" || text == "[" || text == "{"; }
  bool Closes() const { return text == ")" || text == "]" || text == "}"; }
};

bool IsWordCharacter(char c) {
  return duckdb::StringUtil::CharacterIsAlphaNumeric(c) || c == '_' || (c & 0x80) != 0;
}

std::vector<Token> Tokens(const std::string& sql) {
  std::vector<Token> tokens;
  for (const duckdb::SimplifiedToken& token : duckdb::Parser::Tokenize(sql)) {
    if (token.start >= sql.size()) continue;
    if (token.type == duckdb::SimplifiedTokenType::SIMPLIFIED_TOKEN_COMMENT) continue;
    size_t end = token.start;
    while (end < sql.size() && IsWordCharacter(sql[end])) ++end;
    tokens.push_back({token.start,
                      Lower(sql.substr(token.start, std::max<size_t>(end - token.start, 1))),
                      end > token.start});
  }
  return tokens;
}

void CheckText(std::string_view sql) {
  const auto characters = std::ranges::count_if(sql, StartsCharacter);
  if (std::cmp_greater(characters, limits::kSqlCharacters)) {
    throw Refusal("sql_too_long",
                  fmt::format("The SQL has {} characters; the limit is {}.", Grouped(characters),
                              Grouped(limits::kSqlCharacters)),
                  "Load long lists of values into a dataset, and join it.");
  }
  if (!IsUtf8(sql) || sql.contains('\0')) {
    throw Refusal("bad_sql", "The SQL is not UTF-8 text.", "Save it as UTF-8 and try again.");
  }
}

// Refuses, before the parser spends time and memory on them, deep brackets and too many CTEs.
void CheckNesting(std::span<const Token> tokens) {
  struct Bracket {
    bool is_cte = false;
    size_t tokens = 0;
    size_t ctes = 0;
    size_t cte_tokens = 0;

    size_t Expanded() const { return tokens + cte_tokens * (ctes + 4); }
  };
  std::vector<Bracket> open(1);
  std::string_view previous;
  for (const Token& token : tokens) {
    ++open.back().tokens;
    if (token.Opens()) {
      if (open.size() > limits::kSqlDepth) throw TooDeep();
      open.push_back({.is_cte = previous == "as" || previous == "materialized"});
    } else if (token.Closes() && open.size() > 1) {
      const Bracket closed = open.back();
      open.pop_back();
      open.back().ctes += closed.is_cte ? 1 : 0;
      (closed.is_cte ? open.back().cte_tokens : open.back().tokens) += closed.Expanded();
    }
    if (open.back().Expanded() > kExpandedTokens) {
      throw Refusal("sql_too_deep", "The SQL has too many CTEs, or too many inside one another.",
                    "Use fewer, side by side in one WITH.");
    }
    previous = token.text;
  }
}

// Joins the dotted names in the lists where the grammar wants plain ones. No position moves.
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

// The grammar counts its errors' positions in characters, and all else counts in bytes.
size_t ByteOfCharacter(std::string_view sql, size_t character) {
  for (size_t at = 0; at < sql.size(); ++at) {
    if (StartsCharacter(sql[at]) && character-- == 0) return at;
  }
  return sql.size();
}

duckdb::vector<duckdb::unique_ptr<duckdb::SQLStatement>> ParseAll(const std::string& sql) {
  const std::vector<Token> tokens = Tokens(sql);
  CheckNesting(tokens);
  std::string joined = sql;
  JoinListedNames(tokens, joined);
  duckdb::Parser parser({.max_expression_depth = limits::kSqlDepth});
  try {
    parser.ParseQuery(joined);
  } catch (const std::exception& exception) {
    Fault fault = FaultOf(duckdb::ErrorData(exception));
    if (fault.kind != Fault::kMemory) fault.kind = Fault::kSyntax;
    if (fault.position && fault.message.contains(" at or near ")) {
      fault.position = ByteOfCharacter(sql, *fault.position);
    }
    throw Explain(fault, {.sql = sql});
  }
  return std::move(parser.statements);
}

}  // namespace

Statement Parse(std::string_view sql) {
  CheckText(sql);
  Statement statement{.sql = std::string(sql)};
  // The parser would do this itself, and then count positions in a text that we do not have.
  if (std::string plain; duckdb::Parser::StripUnicodeSpaces(statement.sql, plain)) {
    statement.sql = std::move(plain);
  }
  auto trees = ParseAll(statement.sql);
  if (trees.empty()) {
    throw Refusal("bad_sql", "The SQL is empty.", "Write a statement, such as SELECT * FROM name.");
  }
  if (trees.size() > 1) {
    throw Refusal("sql_not_allowed", fmt::format("The SQL holds {} statements.", trees.size()),
                  "Run one at a time.");
  }
  statement.tree = std::move(trees[0]);
  if (statement.tree->type == duckdb::StatementType::MULTI_STATEMENT) {
    throw Refusal("sql_not_allowed", "A PIVOT must list the values that become its columns.",
                  "Name them with IN, as in PIVOT sales ON year IN (2023, 2024).");
  }
  for (const auto& [name, number] : statement.tree->named_param_map) {
    statement.parameters.push_back(name);
  }
  std::ranges::sort(statement.parameters);
  return statement;
}

std::string ListedName(std::string name) {
  std::ranges::replace(name, kDotStandIn, '.');
  return name;
}

}  // namespace varve::engine
