// The two ways in which a table is refused.
#pragma once

#include <string_view>

#include "base/error.h"

namespace varve::delta {

// `damaged_table`. `what` is a file's location or a part of the table, and `fault` the words that
// follow it: "is missing".
Error Damaged(std::string_view what, std::string_view fault);
bool IsDamage(const Error& error);

// `unsupported_feature`. `verb` is what varve cannot do to a table that uses `feature`.
Error Unsupported(std::string_view verb, std::string_view feature);

}  // namespace varve::delta
