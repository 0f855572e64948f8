// Finds how a text file separates and quotes its cells.
#pragma once

#include <optional>
#include <string>

#include "formats/csv/records.h"
#include "formats/csv/splitter.h"

namespace varve::formats {

// The dialect that reads `head` as the most regular table, within what the options state and the
// `declared` delimiter of a `sep=` line. A file of one column has no delimiter. Refuses an option
// that is not one character as wrong usage.
Dialect FindDialect(const Chunk& head, const SourceContext& context, std::optional<char> declared);

// As the flags spell it: ";", "tab" or "none".
std::string SpellCharacter(char character);

}  // namespace varve::formats
