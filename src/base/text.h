// Small jobs on UTF-8 text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace varve {

// These look at ASCII letters and spaces alone, whatever the locale.
std::string Lower(std::string_view text);
bool EqualIgnoringCase(std::string_view a, std::string_view b);
std::string_view Trim(std::string_view text);

std::vector<std::string> Split(std::string_view text, char separator);
std::string Join(std::span<const std::string> parts, std::string_view separator = ", ");

// An optional minus and digits, with nothing around them.
std::optional<int64_t> ParseInt(std::string_view text);

bool IsUtf8(std::string_view text);

// With U+FFFD in place of each byte that is not UTF-8.
std::string RepairUtf8(std::string_view text);

// At most about `bytes` of it, cut between characters and ended with "…".
std::string Shorten(std::string_view text, size_t bytes = 80);

// "1,200", and "1 row" or "1,200 rows".
std::string Grouped(int64_t number);
std::string Counted(int64_t number, std::string_view noun);

// "a, b, c and 12 more".
std::string ListSome(std::span<const std::string> names, size_t most = 10);

// "Did you mean orders? " if a candidate is a likely misspelling of `word`, else nothing. It is
// made to start a hint.
std::string Suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace varve
