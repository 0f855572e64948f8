// Single values from simdjson's on-demand parser, checked in full and never rounded.
#pragma once

#include <simdjson.h>

#include <exception>
#include <string>
#include <string_view>

#include "formats/source.h"

namespace varve::formats {

using JsonValue = simdjson::ondemand::value;

// Thrown, as is simdjson's own error, for text that is not JSON.
struct NotJson : std::exception {
  explicit NotJson(const char* why) : reason(why) {}
  const char* what() const noexcept override { return reason; }

  const char* reason;  // "a value is misspelled"
};

// Whether to accept NaN, Infinity and -Infinity, which Python writes though JSON forbids them.
enum class NonFinite { kRefuse, kAccept };

// A null, boolean, number or string. The text is in the document, except that a string which had
// escapes is in the parser until its next document.
Cell ReadScalar(JsonValue value, NonFinite non_finite);

// The same promise as for a string.
std::string_view ReadKey(simdjson::ondemand::field& field);

bool IsContainer(JsonValue& value);

// Appends any value, which lies within `depth` others, as canonical JSON. NaN and the infinities
// become strings.
void AppendCanonical(JsonValue value, NonFinite non_finite, size_t depth, std::string& out);

}  // namespace varve::formats
