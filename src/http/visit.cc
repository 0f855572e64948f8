#include "http/visit.h"

#include <fmt/format.h>

#include "base/error.h"

namespace varve::http {

void Visit::RefuseAddress() {
  throw Refusal("not_found", "There is nothing at this address.",
                "/openapi.json lists the addresses.");
}

void Visit::RefuseMethod(const std::string& allowed) {
  refusal_headers.emplace_back("Allow", allowed);
  throw Refusal("wrong_method", fmt::format("This address does not take {}.", request().method),
                fmt::format("It takes {}.", allowed));
}

}  // namespace varve::http
