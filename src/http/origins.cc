#include "http/origins.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "net/networks.h"

namespace varve::http {

void CheckOrigin(const Settings& settings, const Request& request) {
  const std::string_view host = request.Header("Host");
  const std::optional<net::Url> called = net::Url::Parse(fmt::format("http://{}", host));
  const std::string& public_url = settings.workspace.public_url;
  const auto is_listed = [&](const std::string& name) {
    return EqualIgnoringCase(name, called->host);
  };
  if (!called || !(called->IsLoopback() || called->host == net::PlainAddress(request.own_address) ||
                   called->host == net::Url::Parse(public_url)->host ||
                   std::ranges::any_of(settings.allowed_hosts, is_listed))) {
    throw Refusal("unknown_host", fmt::format("This server is not called {}.", Shorten(host)),
                  "Its operator can add the name to allowed_hosts, or make it the public_url.");
  }
  const std::string origin = Lower(request.Header("Origin"));
  if (origin.empty() || origin == public_url || origin == "https://" + Lower(host)) return;
  if (origin == "http://" + Lower(host) && !settings.IsSecure()) return;
  throw Refusal("foreign_origin",
                fmt::format("A page at {} may not call this server.", Shorten(origin)),
                fmt::format("Open it at {}.", public_url));
}

std::string CallerAddress(const Settings& settings, const Request& request) {
  std::string address = net::PlainAddress(request.peer_address);
  if (settings.trusted_proxies.empty()) return address;
  // A client may have sent a header of its own, before the one that the proxy added.
  std::vector<std::string> hops;
  for (const auto& [name, value] : request.headers) {
    if (!EqualIgnoringCase(name, "X-Forwarded-For")) continue;
    for (const std::string& hop : Split(value, ',')) hops.push_back(net::PlainAddress(Trim(hop)));
  }
  const auto holds = [&](const std::string& network) { return net::IsInNetwork(address, network); };
  for (const std::string& hop : std::views::reverse(hops)) {
    if (!net::IsAddress(hop) || std::ranges::none_of(settings.trusted_proxies, holds)) break;
    address = hop;
  }
  return address;
}

}  // namespace varve::http
