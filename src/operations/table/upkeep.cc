// The operations that look after a workspace.
#include <fmt/format.h>

#include "access/rights.h"
#include "custody/stored_tables.h"
#include "datasets/upkeep/optimize.h"
#include "datasets/upkeep/trash.h"
#include "datasets/upkeep/vacuum.h"
#include "datasets/upkeep/verify.h"
#include "datasets/write/transaction.h"
#include "models/protection.h"
#include "operations/define.h"
#include "operations/pairing.h"
#include "sync/capture/slots.h"

namespace varve::operations {
namespace {

struct VerifyAnswer {
  std::vector<datasets::Verified> datasets;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.datasets, {"datasets", "Each one that was found sound."});
    field(self.notes, {"notes", "What was passed over.", kSparse});
  }
};

VerifyAnswer Verify(const Context& context, const OptionalNameRequest& request) {
  VerifyAnswer answer{datasets::Verify(context.session, request.name)};
  if (request.name || !access::IsAdmin(context.session.principal)) return answer;
  if (auto note = custody::NoteOnUnknownTables(context.workspace())) {
    RequireNotBlank(context);
    answer.notes.push_back(*std::move(note));
  }
  return answer;
}

struct Removal {
  std::string name;
  std::optional<Instant> purge_at;
  std::vector<std::string> notes;

  static Removal Of(const catalog::Entry& entry) { return {entry.name.ToString(), entry.purge_at}; }

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.purge_at, {"purge_at", "When it ends, unless it is live."});
    field(self.notes, {"notes", "What is left to do.", kSparse});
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
  const catalog::Entry entry = datasets::Trash(context.session, request.name, request.days);
  Removal removal = Removal::Of(entry);
  datasets::AfterLanding([&] { removal.notes = sync::ReleaseSlots(context.session, entry.id); });
  return removal;
}

Removal Untrash(const Context& context, const NameRequest& request) {
  models::CheckStillWorks(context.session,
                          datasets::RequireTrashed(context.workspace(), request.name));
  return Removal::Of(datasets::Untrash(context.session, request.name));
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

struct Emptied {
  std::vector<std::string> purged;

  void Fields(this auto& self, auto&& field) {
    field(self.purged, {"purged", "The datasets that have ended."});
  }
};

Emptied EmptyTrash(const Context& context, const Nothing&) {
  Emptied emptied;
  for (const catalog::Entry& entry : EntriesFor(context.catalog(), context.asker(),
                                                catalog::State::kTrashed, Permission::kRead)) {
    if (PurgeIfDue(context.workspace(), entry)) emptied.purged.push_back(entry.name.ToString());
  }
  return emptied;
}

datasets::Optimized Optimize(const Context& context, const NameRequest& request) {
  const auto turn = context.shared.write_turns.Take(request.name);
  return datasets::Optimize(context.session, request.name);
}

}  // namespace

std::vector<Operation> UpkeepOperations() {
  constexpr Needs kMaintainer = {Target::kDataset, Permission::kMaintain};
  return {
      Define({"datasets.verify", "verify", "POST /verifications",
              "Reread logs and files, and recheck every rule.", kMaintainer, kAsJob | kOnlyReads},
             Verify),
      Define({"datasets.trash",
              "trash",
              "DELETE /datasets/{name}",
              "Hide a dataset, and end it after some days.",
              {Target::kDataset, Permission::kRemove},
              kForAnyKind},
             Trash),
      Define({"datasets.untrash",
              "untrash",
              "POST /trash/{name}/restore",
              "Bring back a trashed dataset as it was.",
              {Target::kTrashed, Permission::kRemove}},
             Untrash),
      Define({"datasets.purge",
              "purge",
              "DELETE /trash/{name}",
              "End a trashed dataset now, for good.",
              {Target::kTrashed, Permission::kRemove},
              kForPeople},
             Purge),
      Define({"trash.empty",
              "",
              "DELETE /trash",
              "End the trashed datasets whose days are over.",
              {Target::kWorkspace, Permission::kMaintain},
              kAsJob},
             EmptyTrash),
      Define({"datasets.optimize", "optimize", "POST /datasets/{name}/optimizations",
              "Join small files, without making a version.", kMaintainer, kAsJob},
             Optimize),
      Define(
          {"datasets.vacuum", "vacuum", "POST /vacuums",
           "Remove stray files, and old versions if told which.", kMaintainer, kAsJob | kForPeople},
          InSession<datasets::Vacuum, datasets::VacuumRequest>),
  };
}

}  // namespace varve::operations
