// Trino's SQL as a flat list of tokens, cut where Trino's own lexer cuts names, text and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace varve::trino {

struct Token {
  enum class Kind {
    kWord,  // A keyword, a bare name, or some of a number.
    kQuotedName,
    kText,
    kParameter,
    kSymbol,  // One character.
    kComment,
    kEnd,
  };

  Kind kind = Kind::kEnd;
  size_t begin = 0;
  size_t end = 0;
  std::string text;  // In lowercase, without quotes or a `$`. Empty for text and comments.

  bool IsName() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }

  // Whether it is this keyword or symbol.
  bool Is(std::string_view word) const {
    return (kind == Kind::kWord || kind == Kind::kSymbol) && text == word;
  }
};

// Refuses with `bad_sql` a quote or comment that is not closed, and any character that is not known
// to be harmless, since a later Trino may give it a meaning.
std::vector<Token> Tokenize(std::string_view sql);

// A refusal whose message is `what`, and then the place of that byte of the SQL.
Error RefusalAt(std::string code, std::string_view what, std::string_view sql, size_t position,
                std::string hint);

}  // namespace varve::trino
