// One request to another server. Only its source file knows libcurl.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/limits.h"
#include "net/reach.h"
#include "net/response.h"

namespace varve::net {

// Signs a request to S3.
struct AwsSigning {
  std::string region;
  std::string key_id;
  std::string secret;
  std::string token;  // For temporary keys.
};

struct Outgoing {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::optional<std::string> body;
  std::optional<std::filesystem::path> file;  // Is the body, and is never held whole.

  std::string ca_file;               // Else $SSL_CERT_FILE, else the system's.
  int64_t seconds = 0;               // For the whole of it; 0 for no limit.
  size_t most_bytes = limits::kMiB;  // Of a response's body that is held.

  // Given a successful response's start, it takes the body instead.
  std::function<ByteSink(const Response&)> open_stream;
  std::function<void(uint64_t bytes)> sent;

  // For an address that a user gave: each one that it resolves to is checked, and no proxy is used.
  std::optional<Reach> reach;
  int64_t quiet_seconds = 0;        // The longest that no byte may come; 0 for no limit.
  std::function<bool()> abandoned;  // If it says so, the request is refused with `cancelled`.
  std::optional<AwsSigning> aws;

  // It may use a connection that an earlier one left open, and leaves its own. If that turns out to
  // be closed, the request is sent again unasked. Ignored with `reach`, which checks each new one.
  bool keeps_alive = false;
  int* times_sent = nullptr;  // Counts each time that it goes out on a connection.
};

// Follows no redirect. Fails with `unreachable` if no whole response comes. What the functions
// throw comes out again.
Response Fetch(const Outgoing& outgoing);

}  // namespace varve::net
