// The checks on free text that people give to things: names, aliases, tags and descriptions.
#pragma once

#include <string_view>

namespace varve {

// Each refuses with `bad_text`. `what` starts the message: "An alias".
void CheckLabel(std::string_view what, std::string_view text);  // One short line, not blank.
void CheckDescription(std::string_view what, std::string_view text);

}  // namespace varve
