// Which addresses varve may contact on someone's behalf.
#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace varve::net {

struct Reach {
  // Addresses, networks, host names and *.domains. If there are any, nothing else is reached.
  std::vector<std::string> allowed;
  bool is_admins = false;

  // Whether `address`, which `host` resolved to, may be contacted. With no list, a private one is
  // for admins. A *.domain never vouches for a private one, since others may own names under it.
  bool Permits(std::string_view host, std::string_view address) const;

  // The permitted addresses of `host`, at least one. Refuses with `address_not_allowed`, or with
  // `source_unreachable` a name that does not resolve.
  std::vector<std::string> Resolve(const std::string& host) const;

  Error Refuse(std::string_view host) const;
};

// Loopback, private, link-local, multicast or otherwise not on the public internet.
bool IsPrivateAddress(std::string_view address);

// Whether it can stand in Reach::allowed.
bool IsReachRule(std::string_view text);

// Empty unless it is an IP address.
std::string AddressText(const sockaddr& address);

}  // namespace varve::net
