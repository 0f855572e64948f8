// The Delta Sharing protocol, under operations::kSharingRoot.
//
// There is one share, `varve`, with one schema, `datasets`, whose tables are those that the key's
// user reads whole. A table's version is its dataset's.
#pragma once

#include "base/error.h"
#include "http/visit.h"
#include "operations/service.h"

namespace varve::http {

bool IsSharingAddress(std::string_view target);

void ServeSharing(operations::Service& service, Visit& visit);

// A refusal as that protocol's clients expect it.
Response SharingErrorResponse(const Error& error);

}  // namespace varve::http
