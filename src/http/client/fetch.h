// One request to another server. Only its source file knows libcurl.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/limits.h"
#include "http/wire/message.h"

namespace varve::http {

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
};

// Follows no redirect. Fails with `unreachable` if no whole response comes. What the functions
// throw comes out again.
Response Fetch(const Outgoing& outgoing);

}  // namespace varve::http
