#include "connectors/web.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include <ctime>
#include <thread>

#include "base/calendar.h"
#include "base/clock.h"
#include "base/text.h"
#include "net/address.h"
#include "net/links.h"

namespace varve::connectors {
namespace {

using std::chrono::milliseconds;

constexpr int kMostRedirects = 10;
constexpr int64_t kQuietSeconds = 60;
constexpr milliseconds kFirstPause{250};
constexpr milliseconds kLongestPause{300'000};

net::Url RequireUrl(const Endpoint& endpoint, const std::string& text) {
  if (std::optional<net::Url> url = net::Url::Parse(text)) return std::move(*url);
  throw endpoint.Refused("it led to an address that is not http or https", "Check the address.");
}

void AddSecrets(const Endpoint& endpoint, net::Outgoing& outgoing) {
  const Secrets& secrets = endpoint.secrets;
  outgoing.headers.insert(outgoing.headers.end(), secrets.headers.begin(), secrets.headers.end());
  if (!secrets.token.empty()) {
    outgoing.headers.emplace_back("Authorization", "Bearer " + secrets.token);
  } else if (!endpoint.location.user.empty() || !secrets.password.empty()) {
    outgoing.headers.emplace_back(
        "Authorization",
        "Basic " + arrow::util::base64_encode(endpoint.location.user + ":" + secrets.password));
  }
  for (const auto& [name, value] : secrets.parameters)
    outgoing.url = net::WithParameter(outgoing.url, name, value);
}

net::Outgoing Addressed(const Endpoint& endpoint, const WebRequest& request,
                        const std::string& url) {
  const bool is_http = endpoint.location.protocol == Protocol::kHttp;
  const std::string origin = RequireUrl(endpoint, url).Origin();
  net::Outgoing outgoing = request.outgoing;
  if (origin != RequireUrl(endpoint, request.outgoing.url).Origin()) {
    outgoing.aws.reset();
    std::erase_if(outgoing.headers, [](const auto& header) {
      return EqualIgnoringCase(header.first, "Authorization");
    });
  }
  const bool is_home = origin == RequireUrl(endpoint, is_http ? endpoint.location.WebAddress()
                                                              : request.outgoing.url)
                                     .Origin();
  outgoing.url = url;
  outgoing.reach = is_home ? endpoint.reach : request.reach_elsewhere.value_or(endpoint.reach);
  // Nobody entered a host that a web server sends on to. HDFS and S3 send on to their own nodes.
  if (is_http && !is_home &&
      RequireUrl(endpoint, url).host != RequireUrl(endpoint, request.outgoing.url).host)
    outgoing.reach->is_admins = false;
  outgoing.abandoned = endpoint.abandoned;
  if (outgoing.ca_file.empty()) outgoing.ca_file = endpoint.location.Option("ca_file");
  if (outgoing.quiet_seconds == 0) outgoing.quiet_seconds = kQuietSeconds;
  if (is_home && is_http) AddSecrets(endpoint, outgoing);
  return outgoing;
}

WebResponse Follow(const Endpoint& endpoint, const WebRequest& request) {
  std::string url = request.outgoing.url;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    WebResponse response{net::Fetch(Addressed(endpoint, request, url)), url};
    const std::string_view next = net::HeaderValue(response.headers, "Location");
    // Only these two say that a POST is to be sent again.
    const bool repeats =
        request.outgoing.method == "GET" || response.status == 307 || response.status == 308;
    if (response.status / 100 != 3 || next.empty() || !repeats) return response;
    url = net::ResolveAgainst(url, next);
  }
  throw endpoint.Refused(fmt::format("it redirected over {} times", kMostRedirects),
                         "Check the address.");
}

std::optional<milliseconds> RetryAfter(const net::Response& response) {
  const std::string text(Trim(net::HeaderValue(response.headers, "Retry-After")));
  std::optional<int64_t> seconds = ParseInt(text);
  if (std::tm date{}; !seconds && strptime(text.c_str(), "%a, %d %b %Y %T GMT", &date) != nullptr) {
    seconds = timegm(&date) - SystemTime().micros / kMicrosPerSecond;
  }
  if (!seconds) return std::nullopt;
  return std::chrono::seconds(std::clamp<int64_t>(*seconds, 0, INT32_MAX));
}

void Pause(const Endpoint& endpoint, milliseconds length) {
  constexpr milliseconds kStep{50};
  for (; length.count() > 0; length -= kStep) {
    endpoint.StopIfAbandoned();
    std::this_thread::sleep_for(std::min(length, kStep));
  }
}

// A refusal names the endpoint's host already, and a query may hold a secret.
std::string PathOf(const Endpoint& endpoint, const std::string& text) {
  const net::Url url = RequireUrl(endpoint, net::WithoutQuery(text));
  return (url.host == endpoint.location.server().host ? "" : url.Origin()) +
         (url.rest.empty() ? "/" : url.rest);
}

bool MayPass(int status) { return status == 429 || status >= 500; }

}  // namespace

WebResponse Request(const Endpoint& endpoint, const WebRequest& request) {
  for (int attempt = 1;; ++attempt) {
    milliseconds pause = kFirstPause * (1 << std::min(attempt - 1, 8));
    try {
      WebResponse response = Follow(endpoint, request);
      pause = RetryAfter(response).value_or(pause);
      if (!MayPass(response.status) || attempt >= request.attempts || pause > kLongestPause)
        return response;
    } catch (const Error& error) {
      if (error.code != "unreachable") throw;
      if (attempt >= request.attempts) throw endpoint.Unreachable(error.message);
    }
    Pause(endpoint, pause);
  }
}

WebResponse RequireSuccess(const Endpoint& endpoint, const WebRequest& request) {
  WebResponse response = Request(endpoint, request);
  if (response.status / 100 == 2) return response;
  const std::string why =
      fmt::format("{} answered with status {}", PathOf(endpoint, response.url), response.status);
  if (MayPass(response.status)) throw endpoint.Unreachable(why);
  throw endpoint.Refused(why, response.status == 401 || response.status == 403
                                  ? "Check the connection's secrets."
                                  : "Check the address.");
}

}  // namespace varve::connectors
