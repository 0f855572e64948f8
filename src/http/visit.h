// A request on its way through the server, with what the log will say of it.
#pragma once

#include <string>
#include <string_view>

#include "http/wire/message.h"
#include "net/address.h"

namespace varve::http {

struct Visit {
  Exchange& exchange;
  net::Target target;
  std::string address;  // The caller's, behind any trusted proxy.

  // Never the path itself, which may hold a token.
  std::string_view route;
  std::string_view operation;
  std::string user;

  // They go with a refusal, if there is one.
  Headers refusal_headers;

  const Request& request() const { return exchange.request(); }

  // HEAD counts as GET.
  std::string_view method() const {
    return request().method == "HEAD" ? "GET" : std::string_view(request().method);
  }

  // Each throws its refusal. `allowed` is "GET, POST".
  [[noreturn]] static void RefuseAddress();
  [[noreturn]] void RefuseMethod(const std::string& allowed);
};

}  // namespace varve::http
