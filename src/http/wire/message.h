// HTTP requests and responses, as the server sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "net/response.h"

namespace varve::http {

using net::ByteSink;
using net::Headers;
using net::HeaderValue;
using net::Response;

struct Request {
  std::string method;
  std::string target;  // The path and query, as they were sent.
  Headers headers;
  std::optional<uint64_t> body_size;  // Unknown if it comes in chunks.
  std::string peer_address;
  std::string own_address;  // The one that the client connected to.

  std::string_view Header(std::string_view name) const { return HeaderValue(headers, name); }
};

Response JsonResponse(int status, const Json& json);

// One request, and the means to answer it once. Reading or writing refuses with `client_left` when
// the client has gone, and reading with `request_timeout` when it is too slow.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;

  // A client that sent `Expect: 100-continue` is told to go on only now.
  virtual void ReadBody(const ByteSink& sink) = 0;

  // Safe from any thread.
  virtual bool ClientLeft() const = 0;

  virtual void Answer(const Response& response) = 0;

  // Answers with a body of unknown length. The sink waits for a slow client. Unless EndStream
  // follows, the connection is broken off, so that no client takes a part for the whole.
  virtual ByteSink BeginStream(const Response& start) = 0;
  virtual void EndStream() = 0;

  // 0 until an answer has begun.
  virtual int status() const = 0;
};

}  // namespace varve::http
