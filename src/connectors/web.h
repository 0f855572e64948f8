// Requests to an address that a user gave.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "connectors/endpoint.h"
#include "net/fetch.h"

namespace varve::connectors {

struct WebRequest {
  // It gets its reach here, and the secrets of an http endpoint if it goes to that one's origin.
  net::Outgoing outgoing;

  // For any other origin that it is sent on to. By default, the endpoint's.
  std::optional<net::Reach> reach_elsewhere;
  int attempts = 5;
};

struct WebResponse : net::Response {
  std::string url;  // After redirects.
};

// Follows redirects, checking each address. On 429, 5xx or no answer it waits as Retry-After says,
// or longer each time, and tries again, so `open_stream` may be called more than once. Any other
// status is given back.
WebResponse Request(const Endpoint& endpoint, const WebRequest& request);

// The same, but refuses whatever is no success.
WebResponse RequireSuccess(const Endpoint& endpoint, const WebRequest& request);

}  // namespace varve::connectors
