#include "http/wire/message.h"

namespace varve::http {

Response JsonResponse(int status, const Json& json) {
  return {.status = status,
          .headers = {{"Content-Type", "application/json"}},
          .body = json.Dump() + "\n"};
}

}  // namespace varve::http
