// IP addresses, and networks such as 10.0.0.0/8. A lone address is a network too.
#pragma once

#include <string>
#include <string_view>

namespace varve::net {

bool IsAddress(std::string_view text);
bool IsNetwork(std::string_view text);
bool IsInNetwork(std::string_view address, std::string_view network);

// Without the ::ffff: that an IPv6 socket puts before an IPv4 address.
std::string PlainAddress(std::string_view address);

}  // namespace varve::net
