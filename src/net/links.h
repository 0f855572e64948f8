// Following and building the addresses that another server gives.
#pragma once

#include <string>
#include <string_view>

#include "net/response.h"

namespace varve::net {

// What `link` means on the page at `base`, without a fragment. One that is no address comes back as
// it is.
std::string ResolveAgainst(const std::string& base, std::string_view link);

// Without its query and fragment, either of which may hold a secret.
std::string WithoutQuery(std::string_view url);

// With this parameter in place of any of its name.
std::string WithParameter(std::string_view url, std::string_view name, std::string_view value);

// The target of the Link header whose relation is `next`; empty if there is none.
std::string NextLink(const Headers& headers);

}  // namespace varve::net
