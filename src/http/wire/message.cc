#include "http/wire/message.h"

#include "base/text.h"

namespace varve::http {

std::string_view HeaderValue(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (EqualIgnoringCase(key, name)) return value;
  }
  return {};
}

Response JsonResponse(int status, const Json& json) {
  return {.status = status,
          .headers = {{"Content-Type", "application/json"}},
          .body = json.Dump() + "\n"};
}

}  // namespace varve::http
