#include "http/mcp_endpoint.h"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>

#include "access/assistants.h"
#include "access/rights.h"
#include "http/log.h"
#include "http/sign_in/credentials.h"
#include "http/wire/body.h"
#include "http/wire/statuses.h"
#include "mcp/protocol.h"

namespace varve::http {
namespace {

using mcp::Fault;

constexpr std::string_view kVersionHeader = "MCP-Protocol-Version";

// The protocol's spelling for what a header could not hold.
std::string ForHeader(const std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; })) return text;
  std::string encoded(sodium_base64_encoded_len(text.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(encoded.data(), encoded.size(),
                    reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  encoded.pop_back();
  return "=?base64?" + encoded + "?=";
}

access::Principal AssistantIn(operations::Service& service, const Visit& visit) {
  access::Principal holder = Authenticate(service, visit, true);
  if (holder.Is(access::Means::kPersonal) || holder.Is(access::Means::kAssistant))
    return access::AssistantOf(std::move(holder));
  throw Refusal("unauthenticated", "An assistant needs a personal or an assistant's API key.",
                "Make one with `varve keys create NAME --kind assistant`, and send it as "
                "`Authorization: Bearer KEY`.");
}

// Null if the request is well formed for the version that it or its header names.
Json CheckHeaders(const Request& request, const Json& message) {
  const std::string_view version = request.Header(kVersionHeader);
  const bool is_stateless = !version.empty() && !mcp::HasHandshake(version);
  if (is_stateless && message.kind() == Json::Kind::kArray)
    return FaultMessage({}, Fault::kBadRequest, "That version of the protocol has no batches.");
  if (message["id"].is_null() || message["method"].text() == "initialize") return {};
  if (mcp::VersionIn(message).is_null()) {
    if (!is_stateless) return {};
    if (Json fault = mcp::CheckVersion(message["id"], version); !fault.is_null()) return fault;
  }
  for (const auto& [name, value] : McpHeaders(message)) {
    if (request.Header(name) == value) continue;
    return FaultMessage(message["id"], Fault::kHeaderMismatch,
                        fmt::format("The header {} must say what the request does.", name));
  }
  return mcp::CheckEnvelope(message);
}

int StatusOf(const Json& message, const Json& response) {
  const auto is = [&](Fault fault) {
    return response["error"]["code"] == Json(static_cast<int>(fault));
  };
  // To a client that began with a handshake, 404 would mean that its session had ended.
  if (is(Fault::kUnknownMethod) && !mcp::VersionIn(message).is_null()) return 404;
  return is(Fault::kBadRequest) ? 400 : 200;
}

Error Disclose(const Error& error) {
  Log("error", "tool", {{"code", error.code}, {"message", error.message}});
  return ForCallers(error);
}

}  // namespace

void ServeMcp(operations::Service& service, const std::string& public_url, Visit& visit) {
  visit.route = kMcpPath;
  Exchange& exchange = visit.exchange;
  const mcp::Assistant assistant{.service = service,
                                 .call = {.principal = AssistantIn(service, visit),
                                          .address = visit.address,
                                          .abandoned = [&] { return exchange.ClientLeft(); }},
                                 .server_url = public_url,
                                 .disclose = Disclose};
  visit.user = assistant.call.principal.name;
  if (visit.method() != "POST") visit.RefuseMethod("POST");
  const std::string body = WholeBody(exchange, mcp::kMessageBytes);
  Json message;
  Json fault;
  try {
    message = Json::Parse(body, "The message");
    fault = CheckHeaders(visit.request(), message);
  } catch (const Error& error) {
    fault = FaultMessage({}, Fault::kNotJson, error.message);
  }
  if (!fault.is_null()) return exchange.Answer(JsonResponse(400, fault));
  const Json response = Respond(assistant, message);
  exchange.Answer(response.is_null() ? Response{.status = 202}
                                     : JsonResponse(StatusOf(message, response), response));
}

Headers McpHeaders(const Json& request) {
  const Json& version = mcp::VersionIn(request);
  if (version.is_null()) return {};
  const std::string& method = request["method"].text();
  Headers headers = {{std::string(kVersionHeader), ForHeader(version.text())},
                     {"Mcp-Method", ForHeader(method)}};
  if (method == "tools/call")
    headers.emplace_back("Mcp-Name", ForHeader(request["params"]["name"].text()));
  return headers;
}

}  // namespace varve::http
