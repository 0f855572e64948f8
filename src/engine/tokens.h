// SQL as a flat list of tokens, for what DuckDB's parser cannot do or does not keep.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace varve::engine {

struct Token {
  size_t start = 0;
  std::string text;  // A bare word in lowercase, or else the first character.
  bool is_word = false;

  bool Opens() const { return text == "(" || text == "[" || text == "{"; }
  bool Closes() const { return text == ")" || text == "]" || text == "}"; }
};

// Refuses with `sql_too_deep` what would cost the parser too much time or memory.
void CheckNesting(std::span<const Token> tokens);

// The grammar takes no dots in the column lists of SET, INSERT and USING. The first of these puts
// a stand-in for each in the SQL, and moves no position. The second gives a name as it was written.
void JoinListedNames(std::span<const Token> tokens, std::string& sql);
std::string ListedName(std::string name);

// The bytes of one column in a SELECT's list.
struct Extent {
  size_t begin = 0;
  size_t end = 0;
};

// Those of every SELECT, in the order in which they end.
std::vector<Extent> SelectedColumns(std::span<const Token> tokens, size_t sql_size);

}  // namespace varve::engine
