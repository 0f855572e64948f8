// The operations that tell how a workspace is used.
#include "access/audit.h"
#include "jobs/nodes.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct AuditRequest {
  std::string actor;
  std::string operation;
  std::string subject;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.actor, {"actor", "Only what this user did.", 0, "NAME"});
    field(self.operation, {"operation", "Only this operation, such as datasets.load.", 0, "NAME"});
    field(self.subject, {"subject", "Only what was done to this.", 0, "NAME"});
    self.paging.Fields(field);
  }
};

struct AuditLog {
  std::vector<access::AuditEntry> entries;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.entries, {"entries", "Newest first."});
    field(self.next_cursor, kNextCursor);
  }
};

AuditLog ReadAudit(const Context& context, const AuditRequest& request) {
  AuditLog log;
  log.next_cursor = SelectNewest(
      context.catalog(),
      "$1 IN ('', actor, replace(replace(actor, ' (assistant)', ''), ' (upload link)', '')) "
      "AND $2 IN ('', operation) AND $3 IN ('', subject)",
      {request.actor, request.operation, request.subject}, request.paging, log.entries);
  return log;
}

struct Usage {
  int64_t used_bytes = 0;
  std::optional<int64_t> quota_bytes;

  void Fields(this auto& self, auto&& field) {
    field(self.used_bytes, {"used_bytes", "What tables, stored files, uploads and exports take."});
    field(self.quota_bytes,
          {"quota_bytes", "The most that they may take, if the server sets that."});
  }
};

Usage ShowQuota(const Context& context, const Nothing&) {
  jobs::Quota& quota = context.shared.quota;
  return {quota.Measure(),
          quota.limit_bytes() > 0 ? std::optional(quota.limit_bytes()) : std::nullopt};
}

struct NodeReport {
  jobs::Node node;
  std::vector<std::string> jobs;

  void Fields(this auto& self, auto&& field) {
    self.node.Fields(field);
    field(self.jobs, {"jobs", "The ids of the jobs that it is running."});
  }
};

struct Nodes {
  std::vector<NodeReport> nodes;

  void Fields(this auto& self, auto&& field) { field(self.nodes, {"nodes", "Oldest first."}); }
};

Nodes ListNodes(const Context& context, const Nothing&) {
  Nodes list;
  for (const jobs::Node& node : jobs::LiveNodes(context.catalog())) {
    NodeReport& report = list.nodes.emplace_back(node);
    for (const catalog::Row& row : context.catalog().Run(
             "SELECT id FROM jobs WHERE state = 'running' AND node_id = $1 ORDER BY started_at",
             {node.id})) {
      report.jobs.push_back(row.Text(0));
    }
  }
  return list;
}

}  // namespace

std::vector<Operation> OversightOperations() {
  constexpr Needs kAdmin = {Target::kWorkspace, Permission::kAdminister};
  return {
      Define({"audit.list", "audit", "GET /audit",
              "List who wrote, granted, signed in or downloaded.", kAdmin},
             ReadAudit),
      Define({"quota.show", "quota", "GET /quota",
              "Show how much the workspace holds, and may hold.", kAdmin},
             ShowQuota),
      Define({"nodes.list", "nodes", "GET /nodes", "List the servers that share the workspace.",
              kAdmin},
             ListNodes),
  };
}

}  // namespace varve::operations
