#include "engine/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <duckdb/common/error_data.hpp>
#include <duckdb/parser/parser.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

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

// The grammar counts its errors' positions in characters, and all else counts in bytes.
size_t ByteOfCharacter(std::string_view sql, size_t character) {
  for (size_t at = 0; at < sql.size(); ++at) {
    if (StartsCharacter(sql[at]) && character-- == 0) return at;
  }
  return sql.size();
}

duckdb::vector<duckdb::unique_ptr<duckdb::SQLStatement>> ParseAll(const std::string& sql,
                                                                  std::span<const Token> tokens) {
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
  const std::vector<Token> tokens = Tokens(statement.sql);
  auto trees = ParseAll(statement.sql, tokens);
  statement.selected_columns = SelectedColumns(tokens, statement.sql.size());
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

}  // namespace varve::engine
