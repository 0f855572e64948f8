// Serves the web app: its assets, and its one page at every address that nothing else has.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "http/visit.h"

namespace varve::http {

// What a content security policy calls the server of a tile address such as
// "https://{s}.example.org/{z}/{x}/{y}.png". Nothing if it is no such address.
std::optional<std::string> TileSource(std::string_view map_tiles);

class WebApp {
 public:
  // `map_tiles` is empty, or has a TileSource.
  explicit WebApp(std::string_view map_tiles);

  // Refuses with `not_found` all but GET, an unknown asset, and addresses under /api and /auth.
  void Serve(Visit& visit) const;

 private:
  Response Page() const;
  Response Asset(const std::string& path, const Request& request) const;

  std::map<std::string, std::string_view> files_;
  std::string page_;
  std::string tile_source_;
};

}  // namespace varve::http
