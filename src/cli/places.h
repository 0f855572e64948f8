// Where a command runs: on a workspace's folder, or on a server.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/command.h"
#include "http/client/client.h"

namespace varve::cli {

// Nothing if it is unset or empty.
std::optional<std::string> Variable(const char* name);

std::filesystem::path WorkspaceFolder(const Invocation& invocation);

// --server, or else $VARVE_SERVER unless -w was given.
std::optional<std::string> NamedServer(const Invocation& invocation);

// With $VARVE_KEY, or else the key that was saved for it, if any. Refuses what is not a server's
// address.
http::ServerAccess AccessTo(const std::string& server, const Invocation& invocation);

}  // namespace varve::cli
