// The protocol over standard input and output, one message to a line.
#pragma once

#include <functional>
#include <string_view>

#include "base/json.h"

namespace varve::mcp {

// As Respond in mcp/protocol.h. `cancelled` says whether the client has given the request up.
using Responder = std::function<Json(const Json& message, const Json& capabilities,
                                     const std::function<bool()>& cancelled)>;

// Answers requests one at a time and in order, until the input ends and all are answered. Pings and
// cancellations are heard meanwhile. For a client that began with a handshake, it turns a result
// that needs input into a request to the client, and repeats the call with the reply.
void ServeStandardInput(const Responder& respond,
                        const std::function<void(std::string_view)>& write);

}  // namespace varve::mcp
