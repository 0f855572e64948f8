// One attempt to change a dataset. It lands as one Delta commit, or leaves nothing behind.
#pragma once

#include <optional>
#include <string>

#include "base/calendar.h"
#include "datasets/dataset.h"
#include "datasets/write/drafts.h"

namespace varve::datasets {

// No write lands later than this after it began, so a file in no version that is twice as old
// belongs to no running write.
constexpr int64_t kLongestWriteMicros = kMicrosPerDay / 2;
constexpr int64_t kStrayGraceMicros = 2 * kLongestWriteMicros;

enum class DryRun : bool { kNo, kYes };

class Transaction {
 public:
  // `dataset` may be a new one, from datasets/begin.h. A dry run does all but the last step, in a
  // scratch folder.
  Transaction(const Session& session, Dataset dataset, DryRun dry_run = DryRun::kNo);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  const Session& session() const { return session_; }
  const Dataset& dataset() const { return dataset_; }
  Drafts& drafts() { return *drafts_; }
  bool is_dry_run() const { return dry_run_ == DryRun::kYes; }

  // The record of a commit that changes nothing, to be filled in.
  CommitRecord NextRecord(Action action) const;

  // Makes `files` the dataset's rows and `layout` its layout, and works out the record's structure
  // version and rows. True if it landed, and dataset() is then the new state. False if another
  // writer got there first. If it throws, nothing landed, unless the code is `outcome_unknown`.
  [[nodiscard]] bool Commit(CommitRecord record, const Layout& layout, const RowFiles& files);
  [[nodiscard]] bool Commit(CommitRecord record);

  // Takes a new dataset's name. Commit does so by itself, unless told to leave it to this.
  void DeferActivation() { activation_deferred_ = true; }
  [[nodiscard]] bool Activate();

  // After a lost race, moves dataset() on to the winner's state. False if its layout differs or it
  // is another dataset, so that the work must start over.
  [[nodiscard]] bool Rebase();

 private:
  bool IsNew() const { return dataset_.entry.state == catalog::State::kCreating; }
  void FitPolicies(const Columns& columns) const;
  delta::Commit Describe(const CommitRecord& record, const Layout& layout) const;
  bool Land(const delta::Commit& commit, const std::string& id);

  const Session& session_;
  Dataset dataset_;
  DryRun dry_run_;
  Instant began_;
  std::optional<Drafts> drafts_;
  bool activation_deferred_ = false;
  bool may_have_landed_ = false;
};

// Refuses with `cancelled` in a job that has been told to stop.
void StopIfCancelled(const Session& session);

// Does bookkeeping that follows a commit. If it fails, the commit has still landed, so nothing
// is thrown.
void AfterLanding(const std::function<void()>& chore);

// Sleeps a little longer after each lost race, and refuses with `busy` after very many.
void BackOff(Workspace& workspace, int lost_races);

// Whether a write that began then may have failed because an erasure deleted its table.
bool MayHaveLostItsTable(Workspace& workspace, const Error& failure, Instant began);

// Calls `attempt` until it gives a value.
auto UntilLanded(Workspace& workspace, auto attempt) {
  for (int lost_races = 1;; ++lost_races) {
    const Instant began = workspace.clock();
    try {
      if (auto result = attempt()) return std::move(*result);
    } catch (const Error& failure) {
      if (!MayHaveLostItsTable(workspace, failure, began)) throw;
    }
    BackOff(workspace, lost_races);
  }
}

// Refuses with `version_moved` a dataset that is not at `expected`.
void CheckVersion(const Dataset& dataset, std::optional<Version> expected);

}  // namespace varve::datasets
