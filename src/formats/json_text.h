// JSON as text, in the one spelling in which equal values have equal bytes.
//
// Canonical JSON has no spaces, sorts each object's keys by their bytes, and escapes only what it
// must. A number keeps its spelling, of any length.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/source.h"

namespace varve::formats {

// Nothing if `json` is not exactly one JSON value, or is nested too deeply.
std::optional<std::string> CanonicalJson(std::string_view json);

// Replaces `items` with an array's items, as cells: a string without its quotes and escapes, null
// as kBlank, and an array or object as canonical JSON. False if `json` is not a JSON array.
bool SplitJsonArray(std::string_view json, std::vector<std::pair<CellKind, std::string>>& items);

}  // namespace varve::formats
