// Another varve's operations, called by name over REST.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "http/api/route.h"
#include "http/wire/message.h"
#include "net/fetch.h"
#include "operations/call.h"

namespace varve::http {

struct ServerAccess {
  std::string url;  // An origin.
  std::string key;
  std::string ca_file;
};

// What goes with a call besides its request.
struct Cargo {
  std::optional<std::filesystem::path> file;  // For kTakesBytes.
  std::function<void(uint64_t bytes)> sent;
  std::function<ByteSink(const operations::Download&)> open_stream;
};

class Client {
 public:
  // `table` must outlive it.
  Client(ServerAccess server, std::span<const operations::Operation> table);

  // The answer, or for a stream only its `datasets`. Throws the server's refusal as it was. With no
  // key, it keeps the session that an operation starts.
  Json Call(std::string_view operation, const Json& request, const Cargo& cargo = {});

 private:
  void KeepSession(const Response& response, const Json& answer);

  ServerAccess server_;
  std::vector<Route> routes_;
  Headers credentials_;
};

}  // namespace varve::http
