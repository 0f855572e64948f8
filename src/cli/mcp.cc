// `varve mcp`.
#include <fmt/format.h>

#include "access/assistants.h"
#include "base/binding.h"
#include "cli/command.h"
#include "cli/places.h"
#include "cli/terminal.h"
#include "http/mcp_endpoint.h"
#include "http/settings.h"
#include "http/wire/statuses.h"
#include "mcp/protocol.h"
#include "mcp/stdio.h"

namespace varve::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kQuietSeconds = 600;

struct Flags {
  std::optional<std::string> files;

  void Fields(this auto& self, auto&& field) {
    field(self.files, {"files", "A folder whose files the assistant may read and load.", 0, "DIR"});
  }
};

// The server's own endpoint answers, so that even a personal key gives only an assistant's rights.
Json Relay(const http::ServerAccess& server, const Json& message,
           const std::function<bool()>& cancelled) {
  net::Outgoing outgoing{.method = "POST",
                         .url = server.url + std::string(http::kMcpPath),
                         .headers = http::McpHeaders(message),
                         .body = message.Dump(),
                         .ca_file = server.ca_file,
                         .most_bytes = mcp::kMessageBytes,
                         .quiet_seconds = kQuietSeconds,
                         .abandoned = cancelled};
  outgoing.headers.insert(outgoing.headers.end(),
                          {{"Authorization", "Bearer " + server.key},
                           {"Accept", "application/json, text/event-stream"},
                           {"Content-Type", "application/json"}});
  const net::Response response = net::Fetch(outgoing);
  if (response.status == 202) return {};
  Json answer = Json::Parse(response.body, "The server's answer");
  if (answer["jsonrpc"].is_null() && answer.items().empty()) throw http::ErrorFrom(answer["error"]);
  return answer;
}

fs::path SharedFolder(const std::optional<std::string>& files) {
  if (!files) return {};
  if (fs::is_directory(*files)) return fs::canonical(*files);
  throw Refusal("file_not_found", fmt::format("There is no folder called {}.", *files),
                "Give --files a folder.");
}

void ServeFolder(const fs::path& folder, const fs::path& files) {
  const http::Settings settings = http::ReadSettings(folder, std::nullopt, {});
  const std::unique_ptr<engine::Runner> pool =
      engine::MakeWorkerPool(fs::canonical("/proc/self/exe"), settings.queries);
  operations::Service service(folder, settings.workspace, pool.get());
  const access::Principal principal = access::AssistantOf(access::FolderOwner());
  std::map<std::string, std::string> asked;
  mcp::ServeStandardInput(
      [&](const Json& message, const Json& capabilities, const std::function<bool()>& cancelled) {
        return mcp::Respond({.service = service,
                             .call = {.principal = principal, .abandoned = cancelled},
                             .folder = fs::absolute(folder),
                             .files = files,
                             .asked = &asked},
                            message, capabilities);
      },
      PrintOut);
}

void Serve(const Invocation& invocation, std::span<const operations::Operation>) {
  const auto flags = FromJson<Flags>(invocation.request, "The command");
  const std::optional<std::string> url = NamedServer(invocation);
  if (!url) return ServeFolder(WorkspaceFolder(invocation), SharedFolder(flags.files));
  if (flags.files) {
    throw UsageError("--files goes with a workspace's folder.",
                     "On a server, the assistant gives you an upload link.");
  }
  const http::ServerAccess server = AccessTo(*url, invocation);
  if (server.key.empty()) {
    throw Refusal("unauthenticated", fmt::format("There is no key for {}.", server.url),
                  "Run `varve login`, or set VARVE_KEY.");
  }
  mcp::ServeStandardInput(
      [&](const Json& message, const Json&, const std::function<bool()>& cancelled) {
        return Relay(server, message, cancelled);
      },
      PrintOut);
}

}  // namespace

Command McpCommand() {
  return {.name = "mcp",
          .help = "Serve an AI assistant over standard input and output.",
          .request = ShapeOf<Flags>(),
          .run = Serve};
}

}  // namespace varve::cli
