#include "jobs/nodes.h"

#include <unistd.h>

#include <climits>

#include "catalog/records.h"

namespace varve::jobs {
namespace {

using catalog::Lock;

std::string LockName(const Node& node) { return "node-" + node.id; }

bool IsGone(catalog::Catalog& catalog, const Node& node) {
  return catalog.TakeLock(LockName(node), Lock::Wait::kNo) != nullptr;
}

std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

Membership::Membership(catalog::Catalog::Connect connect, std::string id, Instant now)
    : catalog_(std::move(connect)), node_{std::move(id), HostName(), getpid(), now} {
  catalog_.Establish();
  if (catalog_.dialect() == catalog::Dialect::kSqlite) {
    sole_server_ = catalog_.TakeLock("server", Lock::Wait::kNo);
    if (!sole_server_) {
      throw Refusal("already_served", "Another `varve serve` has this workspace.",
                    "Use that server, or stop it first.");
    }
  }
  Keep();
}

void Membership::Keep() {
  if (presence_ && presence_->IsStillHeld()) return;
  presence_.reset();
  std::unique_ptr<Lock> presence = catalog_.TakeLock(LockName(node_));
  catalog_.Transact([&] {
    for (const Node& node : catalog::Select<Node>(catalog_, "")) {
      if (node.id == node_.id || IsGone(catalog_, node))
        catalog_.Run("DELETE FROM nodes WHERE id = $1", {node.id});
    }
    catalog::Insert(catalog_, node_);
  });
  presence_ = std::move(presence);
}

std::vector<Node> LiveNodes(catalog::Catalog& catalog) {
  std::vector<Node> nodes = catalog::Select<Node>(catalog, "ORDER BY started_at, id");
  std::erase_if(nodes, [&](const Node& node) { return IsGone(catalog, node); });
  return nodes;
}

}  // namespace varve::jobs
