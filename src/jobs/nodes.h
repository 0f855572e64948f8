// The servers of one workspace. Each is there for as long as it holds its lock.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::jobs {

struct Node {
  static constexpr std::string_view kTable = "nodes";

  std::string id;
  std::string host;
  int64_t process = 0;
  Instant started_at;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "New each time that a server starts."});
    field(self.host, {"host", "Its machine's name."});
    field(self.process, {"process", "Its process id there."});
    field(self.started_at, {"started_at", "When it started."});
  }
};

// This process's place among them. For one thread at a time.
class Membership {
 public:
  // Refuses with `already_served` a second server on SQLite.
  Membership(catalog::Catalog::Connect connect, std::string id, Instant now);

  const std::string& id() const { return node_.id; }

  // Joins again if the lease was lost.
  void Keep();

 private:
  catalog::Catalog catalog_;
  Node node_;
  std::unique_ptr<catalog::Lock> sole_server_;
  std::unique_ptr<catalog::Lock> presence_;
};

// Oldest first.
std::vector<Node> LiveNodes(catalog::Catalog& catalog);

}  // namespace varve::jobs
