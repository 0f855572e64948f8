#include "http/client/client.h"

#include <fmt/format.h>

#include "base/text.h"
#include "http/api/download.h"
#include "http/sign_in/credentials.h"
#include "http/wire/statuses.h"

namespace varve::http {
namespace {

Json AnswerOf(const Response& response, std::string_view url) {
  if (HeaderValue(response.headers, "Content-Type").starts_with("application/json")) {
    Json answer = Json::Parse(response.body, "The server's answer");
    if (response.status / 100 == 2) return answer;
    if (!answer["error"]["code"].is_null()) throw ErrorFrom(answer["error"]);
  }
  throw MachineFailure("unreachable",
                       fmt::format("{} answered {}, and not as varve does.", url, response.status),
                       "Check the address, and any proxy in front of the server.");
}

}  // namespace

Client::Client(ServerAccess server, std::span<const operations::Operation> table)
    : server_(std::move(server)), routes_(RoutesOf(table)) {
  if (!server_.key.empty()) credentials_ = {{"Authorization", "Bearer " + server_.key}};
}

Json Client::Call(std::string_view operation, const Json& request, const Cargo& cargo) {
  const Route& route = RouteNamed(routes_, operation);
  net::Outgoing outgoing{.method = route.method(),
                         .url = server_.url + route.TargetFor(request),
                         .headers = credentials_,
                         .file = cargo.file,
                         .ca_file = server_.ca_file,
                         .most_bytes = 4 * limits::kAnswerBytes,
                         .sent = cargo.sent};
  if (route.TakesJson()) {
    outgoing.headers.emplace_back("Content-Type", "application/json");
    outgoing.body = route.BodyFor(request).Dump();
  }
  std::optional<operations::Download> download;
  if (cargo.open_stream) {
    outgoing.open_stream = [&](const Response& start) -> ByteSink {
      // Whatever else answers, such as a proxy's own page, is not the file.
      if (HeaderValue(start.headers, "Content-Disposition").empty()) return {};
      download.emplace().media_type = HeaderValue(start.headers, "Content-Type");
      const std::string_view readings = HeaderValue(start.headers, kReadingsHeader);
      if (!readings.empty()) download->readings = Json::Parse(readings, kReadingsHeader);
      return cargo.open_stream(*download);
    };
  }
  const Response response = net::Fetch(outgoing);
  if (download) return Json::Object({{"datasets", download->readings}});
  Json answer = AnswerOf(response, server_.url);
  if (server_.key.empty()) KeepSession(response, answer);
  return answer;
}

void Client::KeepSession(const Response& response, const Json& answer) {
  for (const auto& [name, value] : response.headers) {
    if (!EqualIgnoringCase(name, "Set-Cookie") || !value.starts_with(kSessionCookie)) continue;
    credentials_ = {{"Cookie", value.substr(0, value.find(';'))},
                    {std::string(kCsrfHeader), answer["csrf_token"].text()}};
  }
}

}  // namespace varve::http
