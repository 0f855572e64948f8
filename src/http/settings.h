// All that an operator can set about a server.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "engine/worker_pool.h"
#include "http/sign_in/oidc.h"
#include "http/wire/listener.h"
#include "operations/settings.h"

namespace varve::http {

struct Settings {
  ListenerSettings listener;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> trusted_proxies;
  int64_t max_requests = 256;
  bool log_requests = true;
  std::string map_tiles;
  operations::Settings workspace;
  engine::WorkerLimits queries;
  OidcSettings oidc;

  void Fields(this auto& self, auto&& field) {
    self.listener.Fields(field);
    field(self.allowed_hosts,
          {"allowed_hosts", "More names that the server answers to.", kCommas, "A,B"});
    field(self.trusted_proxies,
          {"trusted_proxies", "Addresses or networks whose X-Forwarded-For is believed.", kCommas,
           "A,B"});
    field(self.max_requests, {"max_requests", "How many requests are worked on at once."});
    field(self.log_requests, {"log_requests", "Log every request, and not only failures."});
    field(self.map_tiles,
          {"map_tiles", "The address of a base map's tiles, with {z}, {x} and {y}.", 0, "URL"});
    self.workspace.Fields(field);
    self.queries.Fields(field);
    self.oidc.Fields(field);
  }

  // Whether browsers reach it over TLS, its own or a proxy's.
  bool IsSecure() const {
    return !listener.tls_certificate.empty() || workspace.public_url.starts_with("https:");
  }
};

// From `file`, or else the workspace's varve.toml if it has one; then from VARVE_PORT and the like;
// then from the object `flags`. Refuses with `bad_setting` an unknown key or a senseless value.
Settings ReadSettings(const std::filesystem::path& workspace,
                      const std::optional<std::filesystem::path>& file, const Json& flags);

// Those that bear on any command: where the tables, the catalog and Trino are. So that a fault in a
// server's settings stops no command, it is refused only if it may hide one of these.
operations::Settings ReadPlaces(const std::filesystem::path& workspace);

}  // namespace varve::http
