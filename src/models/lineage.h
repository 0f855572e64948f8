// Where something's rows come from, and all that is built on it, as far as the asker sees.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/workspace.h"

namespace varve::models {

struct Node {
  std::string id;
  std::string name;
  std::string kind;
  std::optional<Version> version;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Its id in this graph."});
    field(self.name, {"name", "Its name."});
    field(self.kind, {"kind", "file, connector, dataset, derived, view, metric, entity or link."});
    field(self.version, {"version", "A dataset's latest version."});
  }
};

struct Edge {
  std::string from;
  std::string to;
  std::optional<Version> used;
  std::optional<Version> made;

  void Fields(this auto& self, auto&& field) {
    field(self.from, {"from", "The id of the source."});
    field(self.to, {"to", "The id of what is built on it."});
    field(self.used,
          {"used", "The source's version that was used; absent if it is always the latest."});
    field(self.made, {"made", "The latest version that this made."});
  }
};

struct Lineage {
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  bool truncated = false;

  void Fields(this auto& self, auto&& field) {
    field(self.nodes, {"nodes", "The first is the one that was asked about."});
    field(self.edges, {"edges", "Files are those of each dataset's last 20 versions."});
    field(self.truncated, {"truncated", "There are more than these 500 nodes."});
  }
};

Lineage LineageOf(const datasets::Session& session, const catalog::Entry& entry);

}  // namespace varve::models
