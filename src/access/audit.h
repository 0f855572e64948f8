// The audit log: who wrote, granted, signed in or downloaded. It holds no secret and no cell.
#pragma once

#include <string>

#include "access/principal.h"
#include "base/clock.h"
#include "base/json.h"

namespace varve::access {

struct AuditEntry {
  static constexpr std::string_view kTable = "audit";

  std::string id;
  Instant created_at;
  std::string actor;
  Means means = Means::kNone;
  std::string address;
  std::string operation;
  std::string subject;
  std::string outcome;
  Json details;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The entry's id."});
    field(self.created_at, {"created_at", "When it happened."});
    field(self.actor, {"actor", "Who did it."});
    field(self.means, {"means", "How they showed who they are."});
    field(self.address, {"address", "Where they called from."});
    field(self.operation, {"operation", "What they did."});
    field(self.subject, {"subject", "To what."});
    field(self.outcome, {"outcome", "`done`, `queued`, or the refusal's code."});
    field(self.details, {"details", "The request, without what is private or long."});
  }
};

}  // namespace varve::access
