// How a request shows who sent it: an API key, or a session cookie with its CSRF token.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "http/visit.h"
#include "operations/service.h"

namespace varve::http {

constexpr std::string_view kSessionCookie = "varve_session";
constexpr std::string_view kCsrfHeader = "X-CSRF-Token";

// Refuses with `unauthenticated` or `bad_csrf_token`. Where anyone may call, a request with no key
// needs no token, and is nobody's unless its cookie is good.
access::Principal Authenticate(operations::Service& service, const Visit& visit, bool for_anyone);

// For Call::keep_session: adds the cookie to `headers`, which must outlive it.
std::function<void(std::string_view, Instant)> SessionKeeper(Headers& headers, bool secure);

// Empty if the request has none of that name.
std::string CookieValue(const Request& request, std::string_view name);

// For Set-Cookie: one that scripts cannot read. An empty value removes it.
std::string CookieText(std::string_view name, std::string_view value, int64_t seconds, bool secure);

// Takes as long wherever they differ. An empty secret equals nothing.
bool SameSecret(std::string_view a, std::string_view b);

}  // namespace varve::http
