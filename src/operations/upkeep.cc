// The operations that look after a workspace.
#include <fmt/format.h>

#include "datasets/upkeep/optimize.h"
#include "datasets/upkeep/trash.h"
#include "datasets/upkeep/vacuum.h"
#include "datasets/upkeep/verify.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct VerifyAnswer {
  std::vector<datasets::Verified> datasets;

  void Fields(this auto& self, auto&& field) {
    field(self.datasets, {"datasets", "Each one that was found sound."});
  }
};

VerifyAnswer Verify(const Context& context, const OptionalNameRequest& request) {
  return {datasets::Verify(context.workspace(), request.name)};
}

struct Removal {
  std::string name;
  std::optional<Instant> purge_at;

  static Removal Of(const catalog::Entry& entry) { return {entry.name.ToString(), entry.purge_at}; }

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.purge_at, {"purge_at", "When it ends, unless it is live."});
  }
};

struct TrashRequest {
  std::string name;
  int64_t days = datasets::kDefaultTrashDays;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.days, {"days", "How long it can be brought back: 1 to 30; by default 7."});
  }
};

Removal Trash(const Context& context, const TrashRequest& request) {
  return Removal::Of(datasets::Trash(context.session, request.name, request.days));
}

Removal Untrash(const Context& context, const NameRequest& request) {
  return Removal::Of(datasets::Untrash(context.workspace(), request.name));
}

struct PurgeRequest {
  std::string name;
  bool yes = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The trashed dataset.", kPositional | kNeeded});
    field(self.yes, {"yes", "Confirm it."});
  }
};

Removal Purge(const Context& context, const PurgeRequest& request) {
  datasets::RequireTrashed(context.workspace(), request.name);
  if (!request.yes) {
    throw Refusal(
        "confirmation_needed",
        fmt::format("Purging ends {} and all its versions, and cannot be undone.", request.name),
        "Confirm it with --yes.")
        .CuredBy({"--yes"});
  }
  return Removal::Of(datasets::Purge(context.workspace(), request.name));
}

datasets::Optimized Optimize(const Context& context, const NameRequest& request) {
  return datasets::Optimize(context.session, request.name);
}

datasets::Vacuumed Vacuum(const Context& context, const datasets::VacuumRequest& request) {
  return datasets::Vacuum(context.session, request);
}

}  // namespace

std::vector<Operation> UpkeepOperations() {
  return {
      Define({"datasets.verify", "verify", "Reread logs and files, and recheck every rule.",
              Permission::kMaintain},
             Verify),
      Define({"datasets.trash", "trash", "Hide a dataset, and end it after some days.",
              Permission::kRemove},
             Trash),
      Define({"datasets.untrash", "untrash", "Bring back a trashed dataset as it was.",
              Permission::kRemove},
             Untrash),
      Define(
          {"datasets.purge", "purge", "End a trashed dataset now, for good.", Permission::kRemove},
          Purge),
      Define({"datasets.optimize", "optimize", "Join small files, without making a version.",
              Permission::kMaintain},
             Optimize),
      Define({"datasets.vacuum", "vacuum", "Remove stray files, and old versions if told which.",
              Permission::kMaintain},
             Vacuum),
  };
}

}  // namespace varve::operations
