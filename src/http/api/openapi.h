// The OpenAPI 3.1 document, derived from the operations.
#pragma once

#include <span>

#include "http/api/route.h"

namespace varve::http {

Json OpenApiDocument(std::span<const Route> routes);

}  // namespace varve::http
