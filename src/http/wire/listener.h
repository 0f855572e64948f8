// Accepts connections, and speaks HTTP/1.1 and TLS on them. Only its source file knows cpp-httplib.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/fields.h"
#include "http/wire/message.h"

namespace varve::http {

struct ListenerSettings {
  std::string host = "127.0.0.1";
  int64_t port = 8740;
  std::string tls_certificate;
  std::string tls_key;
  int64_t max_connections = 2'048;
  int64_t client_seconds = 30;
  int64_t idle_seconds = 120;
  int64_t shutdown_seconds = 20;

  void Fields(this auto& self, auto&& field) {
    field(self.host, {"host", "The address to listen on; 0.0.0.0 for all.", 0, "ADDRESS"});
    field(self.port, {"port", "The port to listen on; 0 picks a free one."});
    field(self.tls_certificate,
          {"tls_certificate", "A PEM file with the certificate and its chain.", 0, "FILE"});
    field(self.tls_key, {"tls_key", "A PEM file with the certificate's key.", 0, "FILE"});
    field(self.max_connections, {"max_connections", "How many connections may be open."});
    field(self.client_seconds, {"client_seconds", "How long a slow client is waited for."});
    field(self.idle_seconds, {"idle_seconds", "How long an idle connection is kept."});
    field(self.shutdown_seconds, {"shutdown_seconds", "How long requests may delay a stop."});
  }
};

class Listener {
 public:
  // Binds. Refuses with `cannot_listen` or `bad_certificate`.
  explicit Listener(const ListenerSettings& settings);
  ~Listener();

  // "http://127.0.0.1:8740"
  const std::string& url() const;

  // Gives each request to `handle`, on its connection's thread, until `wait` returns. Then it stops
  // accepting, lets requests finish for a while, and returns once no `handle` is running.
  void Serve(std::function<void(Exchange&)> handle, const std::function<void()>& wait);

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace varve::http
