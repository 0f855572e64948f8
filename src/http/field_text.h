// A field's value as plain text, which is how flags, variables and query strings give it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/shape.h"

namespace varve::http {

// The value, from the text given each time that the field appeared: a list's items, a map's
// KEY=VALUE pairs, or else the last one. Refuses wrong usage, and calls the field `label`.
Json ValueOfTexts(const Shape& shape, std::span<const std::string> texts, std::string_view label);

// The other way.
std::vector<std::string> TextsOfValue(const Shape& shape, const Json& value);

// The object's field of that name, or null.
const Shape* FindField(const Shape& object, std::string_view name);

}  // namespace varve::http
