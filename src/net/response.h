// What a server answers, as both ends see it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace varve::net {

using ByteSink = std::function<void(std::string_view)>;
using Headers = std::vector<std::pair<std::string, std::string>>;

// The first header of that name, in any case; empty if there is none.
std::string_view HeaderValue(const Headers& headers, std::string_view name);

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

}  // namespace varve::net
