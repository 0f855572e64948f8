// Tells apart the encodings that came before Unicode, which carry no mark.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace varve::formats {

// The likeliest encoding of text that is not UTF-8, or nothing if none gives plausible text.
// Windows-1252, which covers Latin-1, wins unless there is real evidence against it.
std::optional<std::string> GuessLegacyEncoding(std::string_view sample);

bool IsKnownEncoding(const std::string& name);

}  // namespace varve::formats
