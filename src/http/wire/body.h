// A request's body as it was meant, with its Content-Encoding undone.
#pragma once

#include <string>

#include "http/wire/message.h"
#include "operations/call.h"

namespace varve::http {

// Reads nothing yet. Refuses with `unsupported_body` a form, and any encoding but gzip. Reading
// refuses gzip that is damaged, cut short or expands too far.
operations::Body BodyOf(Exchange& exchange);

// Refuses with `too_large`, before reading if it can, a body of more than `most` bytes.
std::string WholeBody(Exchange& exchange, size_t most);

}  // namespace varve::http
