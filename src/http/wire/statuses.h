// How a refusal travels over HTTP, and back.
#pragma once

#include <span>
#include <string_view>

#include "base/error.h"
#include "http/wire/message.h"

namespace varve::http {

struct RefusalStatus {
  int status;
  std::string_view meaning;
  std::string_view codes;  // With spaces between.
};

// Any other refusal is 422, and any other failure of the machine 500.
std::span<const RefusalStatus> RefusalStatuses();

int StatusOf(const Error& error);

// A failure of the machine keeps only its code and id, since its text may name the server's files.
Error ForCallers(const Error& error);

// {"error": ...}, with no more than that.
Response ErrorResponse(const Error& error);

// The refusal whose JSON this is, with the blame that it had on the server.
Error ErrorFrom(const Json& json);

}  // namespace varve::http
