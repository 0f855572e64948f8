#include "cli/places.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "cli/logins.h"

namespace varve::cli {

namespace fs = std::filesystem;

std::optional<std::string> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path WorkspaceFolder(const Invocation& invocation) {
  if (invocation.workspace == "") throw UsageError("-w is empty.", "Give it a folder.");
  if (invocation.workspace) return *invocation.workspace;
  if (const auto folder = Variable("VARVE_WORKSPACE")) return *folder;
  if (const auto data = Variable("XDG_DATA_HOME")) return fs::path(*data) / "varve";
  if (const auto home = Variable("HOME")) return fs::path(*home) / ".local/share/varve";
  throw UsageError("No workspace was named.", "Give -w DIR, or set VARVE_WORKSPACE.");
}

std::optional<std::string> NamedServer(const Invocation& invocation) {
  if (invocation.server && invocation.workspace) {
    throw UsageError("Both -w and --server were given.", "Give the folder or the server.");
  }
  return invocation.server || invocation.workspace ? invocation.server : Variable("VARVE_SERVER");
}

http::ServerAccess AccessTo(const std::string& server, const Invocation& invocation) {
  const std::optional<net::Url> url = net::Url::Parse(server);
  if (!url || !url->rest.empty()) {
    throw UsageError(
        fmt::format("\"{}\" is not a server's address.", Shorten(server)),
        "Write it as https://data.example.org or http://localhost:8740, with no path.");
  }
  const SavedLogin saved = FindLogin(url->Origin()).value_or(SavedLogin());
  return {
      .url = url->Origin(),
      .key = std::string(Trim(Variable("VARVE_KEY").value_or(saved.key))),
      .ca_file = invocation.ca_file.value_or(Variable("VARVE_CA_FILE").value_or(saved.ca_file))};
}

}  // namespace varve::cli
