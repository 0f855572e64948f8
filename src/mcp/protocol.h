// The Model Context Protocol's messages, whichever transport brings them. Nothing is remembered
// between two: a request of 2026-07-28 carries its version, and no earlier one's is needed.
#pragma once

#include <cstdint>
#include <string_view>

#include "mcp/assistant.h"

namespace varve::mcp {

constexpr size_t kMessageBytes = 4 << 20;

enum class Fault {
  kNotJson = -32700,
  kBadRequest = -32600,
  kUnknownMethod = -32601,
  kBadParams = -32602,
  kInternal = -32603,
  kHeaderMismatch = -32020,
  kUnknownVersion = -32022,
};

Json FaultMessage(const Json& id, Fault fault, std::string_view message);

// Whether a conversation in that version starts with `initialize`.
bool HasHandshake(std::string_view version);

// The version that a request names in its `_meta`; null if it names none.
const Json& VersionIn(const Json& request);

// The fault to answer with, if a request's `_meta` has no version that is served or lacks the
// client's capabilities; else null.
Json CheckEnvelope(const Json& request);
Json CheckVersion(const Json& id, std::string_view version);

// The response to a request, or to a batch of them; null to anything else that is well formed.
// `capabilities` are those of a client's handshake. A transport gives them only if it will itself
// turn an `input_required` result into a request to that client.
Json Respond(const Assistant& assistant, const Json& message, const Json& capabilities = {});

}  // namespace varve::mcp
