// The Model Context Protocol over streamable HTTP. There are no sessions and no streams: each POST
// gets one JSON answer.
#pragma once

#include <string>
#include <string_view>

#include "http/visit.h"
#include "operations/service.h"

namespace varve::http {

constexpr std::string_view kMcpPath = "/mcp";

// Takes a personal or an assistant's key, and with either acts as that user's assistant.
void ServeMcp(operations::Service& service, const std::string& public_url, Visit& visit);

// The headers that repeat parts of a request which names its version; none for any other.
Headers McpHeaders(const Json& request);

}  // namespace varve::http
