// How a value of any Arrow type reads as text and as JSON.
#pragma once

#include <string>

#include "formats/columnar/foreign_value.h"

namespace varve::formats {

// With every digit that it has. A nested value is JSON.
std::string TextOf(ForeignValue value);

// As canonical JSON. A map is an object, keyed by the text of its keys.
void AppendJsonOf(ForeignValue value, std::string& out);

}  // namespace varve::formats
