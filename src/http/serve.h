// The life of a server.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "http/settings.h"

namespace varve::http {

struct Serving {
  std::string url;
  std::optional<std::string> setup_link;  // While the workspace has no owner.
};

// Serves the workspace until SIGINT or SIGTERM. `announce` is called once it can be reached. Call
// it before any other thread is started.
void Serve(const std::filesystem::path& workspace, Settings settings,
           const std::function<void(const Serving&)>& announce);

}  // namespace varve::http
