// The patterns by which a value shows what it is.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace varve::lake {

struct Look {
  std::string_view name;  // Stored in profiles.
  std::string_view tag;
  std::string_view what;  // Follows "look like".
  bool (*fits)(std::string_view value);
  std::string_view hints;  // Words in a field's name that speak for it, with spaces around each.
  bool needs_hint = false;
};

std::span<const Look> Looks();

// In lowercase: "SupportRepId" and "support_rep_id" both give support, rep and id.
std::vector<std::string> WordsOfName(std::string_view name);

}  // namespace varve::lake
