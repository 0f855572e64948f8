#include "http/sign_in/credentials.h"

#include <fmt/format.h>
#include <sodium.h>

#include <arrow/util/base64.h>
#include "access/rights.h"
#include "base/text.h"

namespace varve::http {
namespace {

constexpr std::string_view kBearer = "bearer ";
constexpr std::string_view kBasic = "basic ";

access::Principal OrNobody(const std::function<access::Principal()>& recognise) {
  try {
    return recognise();
  } catch (const Error& error) {
    if (error.code != "unauthenticated") throw;
    return {};
  }
}

}  // namespace

access::Principal Authenticate(operations::Service& service, const Visit& visit, bool for_anyone) {
  const std::string_view authorization = visit.request().Header("Authorization");
  if (EqualIgnoringCase(authorization.substr(0, kBearer.size()), kBearer)) {
    return service.ByKey(Trim(authorization.substr(kBearer.size())));
  }
  // Segment's libraries send their key as a user's name. A browser remembers such a header, and
  // would add it to another site's requests, so it is taken only for a key that reads nothing.
  if (EqualIgnoringCase(authorization.substr(0, kBasic.size()), kBasic)) {
    const std::string user = arrow::util::base64_decode(Trim(authorization.substr(kBasic.size())));
    if (access::Principal pusher =
            OrNobody([&] { return service.ByKey(user.substr(0, user.find(':'))); });
        pusher.OnlyPushes())
      return pusher;
  }
  const std::string secret = CookieValue(visit.request(), kSessionCookie);
  if (for_anyone)
    return secret.empty() ? access::Principal()
                          : OrNobody([&] { return service.BySession(secret); });
  if (secret.empty()) throw access::Unauthenticated("The request has no API key and no session.");
  access::Principal principal = service.BySession(secret);
  if (visit.method() != "GET" &&
      !SameSecret(visit.request().Header(kCsrfHeader), principal.csrf_token)) {
    throw Refusal("bad_csrf_token", "The request lacks its session's CSRF token.",
                  fmt::format("Send the session's `csrf_token` as {}.", kCsrfHeader));
  }
  return principal;
}

std::function<void(std::string_view, Instant)> SessionKeeper(Headers& headers, bool secure) {
  return [&headers, secure](std::string_view secret, Instant expires_at) {
    const int64_t seconds = (expires_at.micros - SystemTime().micros) / 1'000'000;
    headers.emplace_back("Set-Cookie", CookieText(kSessionCookie, secret, seconds, secure));
  };
}

std::string CookieValue(const Request& request, std::string_view name) {
  for (const std::string& part : Split(request.Header("Cookie"), ';')) {
    const std::string_view cookie = Trim(part);
    if (cookie.starts_with(name) && cookie.substr(name.size()).starts_with('=')) {
      return std::string(cookie.substr(name.size() + 1));
    }
  }
  return "";
}

std::string CookieText(std::string_view name, std::string_view value, int64_t seconds,
                       bool secure) {
  return fmt::format("{}={}; Max-Age={}; Path=/; HttpOnly; SameSite=Lax{}", name,
                     net::PercentEncoded(value), value.empty() ? 0 : seconds,
                     secure ? "; Secure" : "");
}

bool SameSecret(std::string_view a, std::string_view b) {
  return !a.empty() && a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace varve::http
