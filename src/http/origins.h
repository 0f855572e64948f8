// Where a request comes from, and which name it calls the server by.
#pragma once

#include <string>

#include "http/settings.h"
#include "http/wire/message.h"

namespace varve::http {

// Refuses with `unknown_host` a Host that is not this server's, as a page would send that has had
// its own name pointed here, and with `foreign_origin` what another site's page sent.
void CheckOrigin(const Settings& settings, const Request& request);

// The last address in X-Forwarded-For that a trusted proxy vouches for; else the peer's own.
std::string CallerAddress(const Settings& settings, const Request& request);

}  // namespace varve::http
