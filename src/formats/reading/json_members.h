// Takes a canonical JSON object apart and puts it together again, leaving its values unread.
#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace varve::formats {

// Both are JSON text, so the key has its quotes.
struct JsonMember {
  std::string_view key;
  std::string_view value;

  auto operator<=>(const JsonMember&) const = default;
};

// None if the text is no object.
std::vector<JsonMember> SplitMembers(std::string_view object);

// Empty if there are none.
std::string JoinMembers(std::span<const JsonMember> members);

}  // namespace varve::formats
