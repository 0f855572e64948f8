// What a door hands over besides the request. Any of the functions may be empty.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "base/clock.h"
#include "base/json.h"

namespace varve::operations {

using ByteSink = std::function<void(std::string_view)>;

// A file that comes with a request.
struct Body {
  std::optional<uint64_t> size;  // If it is known beforehand.

  // Gives the sink every byte, once, or throws. What the sink throws comes out again.
  std::function<void(const ByteSink&)> read;
};

// A file that is about to be given.
struct Download {
  std::string name;  // Users' text. Empty for a query's rows.
  std::string media_type;
  std::optional<uint64_t> size;
  Json readings;  // For a query's rows, its answer's `datasets`.
};

struct Call {
  access::Principal principal;
  std::string address;  // The caller's, for throttling and the audit log.
  Body body;

  // Called at most once, when all that can be checked beforehand has been. The operation may
  // still throw after it. Without it, rows come in the answer.
  std::function<ByteSink(const Download&)> open_stream;

  // Keeps a session's secret in the browser. An empty one ends it.
  std::function<void(std::string_view secret, Instant expires_at)> keep_session;

  std::function<bool()> abandoned;  // Whether the caller has left.
  std::function<void(uint64_t bytes, uint64_t total_bytes, int64_t rows)> progress;
};

}  // namespace varve::operations
