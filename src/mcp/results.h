// What a model is given: sentences that it may believe, then data that it must not obey.
#pragma once

#include <string>

#include "mcp/tools.h"

namespace varve::mcp {

constexpr size_t kResultBytes = 32 << 10;
constexpr size_t kResultRows = 200;
constexpr size_t kResultTextBytes = 2'000;

// The tool's result, with only the fields of its answer's shape. It names each version and its
// freshness, is cut to the limits above, and says whether it was. `next` is one more sentence.
Json ResultOf(const Tool& tool, const Json& answer, const std::string& next);

// A result that is marked as an error, and says what to do in terms of tools and their fields.
Json RefusalOf(const Tool& tool, Error error);

}  // namespace varve::mcp
