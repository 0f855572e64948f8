// A connection that is ready to be used.
#pragma once

#include <functional>

#include "base/error.h"
#include "connectors/location.h"
#include "net/reach.h"

namespace varve::connectors {

struct Endpoint {
  Location location;  // A path on this machine is canonical, and has been found to be allowed.
  Secrets secrets;
  net::Reach reach;  // That of whoever entered the address.
  std::function<bool()> abandoned = [] { return false; };

  // Whether it may use what this machine holds: its cloud credentials, and any file.
  bool is_operators = false;

  // Refuses with `cancelled`.
  void StopIfAbandoned() const;

  // Refusals in the source's own words, with every secret taken out of them. `source_unreachable`
  // may pass by itself; `source_refused` needs someone to act.
  Error Unreachable(std::string_view why) const;
  Error Refused(std::string_view why, std::string hint) const;
};

}  // namespace varve::connectors
