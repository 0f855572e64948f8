#include "net/reach.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.h"
#include "net/networks.h"

namespace varve::net {
namespace {

// From IANA's registries of special-purpose addresses.
constexpr auto kPrivateNetworks = Spelled(
    "0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
    "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3", "2001::/32", "2002::/16");

bool MatchesWildcard(std::string_view host, std::string_view rule) {
  return rule.starts_with("*.") && Lower(host).ends_with(Lower(rule.substr(1)));
}

}  // namespace

bool IsPrivateAddress(std::string_view address) {
  // Of IPv6, only 2000::/3 is public; the rest holds, among others, the ways of wrapping IPv4.
  if (!IsInNetwork(address, "0.0.0.0/0") && !IsInNetwork(address, "2000::/3")) return true;
  return std::ranges::any_of(kPrivateNetworks,
                             [&](auto network) { return IsInNetwork(address, network); });
}

bool Reach::Permits(std::string_view host, std::string_view address) const {
  if (!IsAddress(address)) return false;
  const bool is_open = is_admins || !IsPrivateAddress(address);
  if (allowed.empty()) return is_open;
  return std::ranges::any_of(allowed, [&](const std::string& rule) {
    if (IsNetwork(rule)) return IsInNetwork(address, rule);
    return EqualIgnoringCase(host, rule) || (is_open && MatchesWildcard(host, rule));
  });
}

std::vector<std::string> Reach::Resolve(const std::string& host) const {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int failure = getaddrinfo(host.c_str(), nullptr, &hints, &first); failure != 0) {
    throw Refusal("source_unreachable",
                  fmt::format("{} was not found: {}.", Shorten(host), gai_strerror(failure)),
                  "Check the host's name.");
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  std::vector<std::string> addresses;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    std::string address = AddressText(*found->ai_addr);
    if (Permits(host, address)) addresses.push_back(std::move(address));
  }
  if (addresses.empty()) throw Refuse(host);
  return addresses;
}

Error Reach::Refuse(std::string_view host) const {
  return Refusal("address_not_allowed",
                 allowed.empty()
                     ? fmt::format("{} is a private address, which is for admins.", Shorten(host))
                     : fmt::format("{} is not on the list of outbound addresses.", Shorten(host)),
                 "An admin can allow it with `varve outbound set`, or make a connection to it.");
}

bool IsReachRule(std::string_view text) {
  if (IsNetwork(text)) return true;
  if (text.starts_with("*.")) text.remove_prefix(2);
  return !text.empty() && Lower(text).find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyz0123456789-._") == std::string::npos;
}

std::string AddressText(const sockaddr& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (address.sa_family == AF_INET) {
    inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in&>(address).sin_addr, text.data(),
              text.size());
  } else if (address.sa_family == AF_INET6) {
    inet_ntop(AF_INET6, &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr, text.data(),
              text.size());
  }
  return PlainAddress(text.data());
}

}  // namespace varve::net
