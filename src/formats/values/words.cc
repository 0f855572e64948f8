#include "formats/values/words.h"

#include <limits>

#include "base/text.h"

namespace varve::formats {
namespace {

bool Is(std::string_view text, std::string_view word) {
  return text.size() == word.size() && EqualIgnoringCase(text, word);
}

}  // namespace

std::optional<bool> ParseTruth(std::string_view text) {
  text = Trim(text);
  if (Is(text, "true") || Is(text, "yes")) return true;
  if (Is(text, "false") || Is(text, "no")) return false;
  return std::nullopt;
}

std::optional<bool> ParseShortTruth(std::string_view text) {
  text = Trim(text);
  if (Is(text, "t") || Is(text, "y") || text == "1") return true;
  if (Is(text, "f") || Is(text, "n") || text == "0") return false;
  return std::nullopt;
}

uint16_t NullMarkerOf(std::string_view text) {
  text = Trim(text);
  for (size_t i = 0; i < kNullMarkers.size(); ++i) {
    if (Is(text, kNullMarkers[i])) return 1U << i;
  }
  return 0;
}

std::optional<double> ParseNonFinite(std::string_view text) {
  text = Trim(text);
  if (Is(text, "nan")) return std::numeric_limits<double>::quiet_NaN();
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (!Is(text, "inf") && !Is(text, "infinity")) return std::nullopt;
  return (negative ? -1 : 1) * std::numeric_limits<double>::infinity();
}

}  // namespace varve::formats
