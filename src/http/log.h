// The server's log: one JSON object a line, on standard error.
#pragma once

#include <string_view>
#include <vector>

#include "base/json.h"

namespace varve::http {

// Safe from several threads. Facts that are null or empty text are left out. None may be a secret.
void Log(std::string_view level, std::string_view event, const std::vector<Json::Member>& facts);

}  // namespace varve::http
