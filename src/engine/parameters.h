// Matching the parameters that are given with those that a statement uses. Case is ignored.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/select.h"

namespace varve::engine {

// Refuses with `bad_parameter` one that is missing, unused, given twice or not UTF-8.
void CheckParameters(std::span<const std::string> used, const Parameters& given);

// Refuses only one that is given twice or not UTF-8.
void CheckGivenParameters(const Parameters& given);

// For parameters that have passed CheckParameters.
const Json& ParameterValue(const Parameters& given, std::string_view name);

}  // namespace varve::engine
