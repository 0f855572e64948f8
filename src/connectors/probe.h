// Finds out whether a connection works.
#pragma once

#include <string>
#include <vector>

#include "connectors/endpoint.h"

namespace varve::connectors {

struct Probed {
  Protocol protocol = Protocol::kFolder;
  std::string found;
  std::vector<std::string> items;
  bool truncated = false;

  void Fields(this auto& self, auto&& field) {
    field(self.protocol, {"protocol", "What it leads to."});
    field(self.found, {"found", "What answered."});
    field(self.items, {"items", "Its tables, topics, or the files at its top."});
    field(self.truncated, {"truncated", "There are more than these 1,000.", kSparse});
  }
};

// Throws what using it would.
Probed Probe(const Endpoint& endpoint);

}  // namespace varve::connectors
