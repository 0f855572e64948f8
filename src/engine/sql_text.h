// Writing SQL text, and pointing into it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace varve::engine {

std::string QuoteName(std::string_view name);
std::string QuoteText(std::string_view text);

// Every name that the engine makes up holds this character, and the guard refuses names that do.
// So a person's SQL can neither reach such a name nor collide with it.
constexpr char kPrivateMark = '\x1f';

// `stem`, the mark and `number`.
std::string PrivateName(std::string_view stem, size_t number = 0);
bool IsPrivateName(std::string_view name);

// With only the stem of each private name.
std::string WithoutPrivateMarks(std::string_view text);

constexpr bool StartsCharacter(char utf8_byte) { return (utf8_byte & 0xC0) != 0x80; }

// Each makes a statement of a lone expression. Where() counts from its end.
constexpr std::string_view kBeforeValue = "SELECT /*\x1f\x1f*/ ";
constexpr std::string_view kBeforeCondition = "SELECT /*\x1f*/ 1 WHERE ";

// " at line 2, column 7" for this byte of the SQL, or nothing.
std::string Where(std::string_view sql, std::optional<size_t> position);

}  // namespace varve::engine
