// Removing chosen rows from every version: the one exception to versions never changing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "datasets/erase/choice.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {

struct Erased {
  std::string dataset;
  bool dry_run = false;
  int64_t rows = 0;
  int64_t latest = 0;
  int64_t versions = 0;
  int64_t dead_letters = 0;
  std::string location;
  std::vector<std::string> copies;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.dry_run, {"dry_run", "Nothing was erased; this is what would be."});
    field(self.rows, {"rows", "How many rows were erased, each counted once."});
    field(self.latest, {"latest", "How many of them the latest version had."});
    field(self.versions, {"versions", "How many versions lost rows."});
    field(self.dead_letters, {"dead_letters", "How many dead letters were erased."});
    field(self.location, {"location", "Where its table is now."});
    field(self.copies, {"copies", "Datasets made from it by a query. Each needs its own erasure."});
    field(self.notes, {"notes", "What may still hold the rows, and what to do about it."});
  }
};

// Erases what the layers above keep of the chosen rows, and says so. It may be called again.
using EraseElsewhere = std::function<void(const Choice&, Erased&)>;

// Waits for another erasure of the dataset, and finishes one that a crash left. Writers are held up
// only while it switches tables. If it throws, the dataset has lost all of the rows or none.
Erased Erase(const Session& session, const std::string& name, const Condition& condition,
             DryRun dry_run, const EraseElsewhere& elsewhere);

// Finishes or undoes an erasure that a crash left, and gives the entry as it then is. Nothing if
// one is under way.
std::optional<catalog::Entry> FinishErasure(Workspace& workspace, const catalog::Entry& entry);

// The commits of Action::kErase, newest first.
std::vector<CommitRecord> ErasuresOf(Workspace& workspace, const catalog::Entry& entry);

}  // namespace varve::datasets
