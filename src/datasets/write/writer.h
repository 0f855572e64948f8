// The one writer. Files, edits, restores and sample rows all become a version here.
//
//   stage (check each row, write drafts) -> merge (keys, unique checks) -> rewrite -> commit
//
// After a lost race it merges the same drafts with the winner's rows, and reads no source again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/write/merge.h"
#include "datasets/write/outcome.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {

// What every write may be told.
struct WriteOptions {
  bool dry_run = false;
  std::optional<Version> if_version;
  std::optional<std::string> rejects;

  void Fields(this auto& self, auto&& field) {
    field(self.dry_run, {"dry_run", "Give the whole answer, and write nothing."});
    field(self.if_version, {"if_version", "Refuse unless the dataset is at this version."});
    field(self.rejects, {"rejects", "Save each bad row here, with its reason.",
                         kLocalPath | kOutputPath, "FILE"});
  }
};

struct Write {
  Action action = Action::kLoad;
  std::string failure;  // Starts a refusal: "orders.csv was not loaded".
  Layout layout;        // The dataset's, or what this write makes it.
  WriteOptions options;

  // Its mode, files and keys. With no as-of, the data is as of now.
  Changeset changeset;
  bool later_as_of_makes_version = false;

  std::vector<std::string> inputs;  // The names of the files that rows come from, if any.

  std::optional<Build> build;  // Of a derived dataset.
  int64_t proposal = 0;        // The waiting proposal that it approves.
  const Feeding* feeding = nullptr;
};

class Writer {
 public:
  Writer(Transaction& transaction, Write write);

  // The dataset's rows before this write, under its layout.
  const RowFiles& stored() const { return stored_; }

  // Takes the rows, which have the layout's stored columns. `total_bytes` is for progress.
  void Stage(formats::BlockStream blocks, uint64_t total_bytes = 0);

  // Or takes files of the table that are known to keep the layout's rules.
  void Reuse(RowFiles files);

  // Refuses with `bad_rows` if any row breaks a rule. Gives nothing if the write must start over,
  // because the dataset has changed in a way that a new merge does not cover. `reading` replaces
  // what the dataset remembers of its files, unless it is null.
  std::optional<Outcome> Finish(const MergeRules& rules, const Json& reading = {});

 private:
  Workspace& workspace() const { return transaction_.session().workspace; }
  RowFiles PrepareStored();
  void RefuseBadRows();
  void CheckRepair(const RowFiles& files);
  CommitRecord Record(const Counts& counts, const Json& reading) const;
  Outcome Report(const Merged& merged, const RowFiles& files, bool made_version) const;

  Transaction& transaction_;
  Write write_;
  Rejections rejections_;
  RowFiles stored_;
  Staged staged_;
};

// What the load with this key answered, if the dataset has had one. Refuses with
// `idempotency_conflict` if that load had other files.
std::optional<Outcome> EarlierOutcome(Workspace& workspace, const Dataset& dataset,
                                      const Changeset& changeset);

}  // namespace varve::datasets
