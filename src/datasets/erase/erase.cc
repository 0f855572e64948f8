#include "datasets/erase/erase.h"

#include <fmt/format.h>

#include "datasets/erase/generations.h"
#include "datasets/erase/rebuild.h"
#include "datasets/erase/traces.h"
#include "delta/log.h"
#include "delta/log_files.h"

namespace varve::datasets {
namespace {

using Wait = catalog::Lock::Wait;

catalog::Entry AsItIsNow(Workspace& workspace, const catalog::Entry& entry) {
  return catalog::FindById(workspace.catalog, entry.id).value_or(entry);
}

// A catalog that was put back from an old backup may name a table that is gone, and then another
// generation is all that there is.
bool HasItsLog(Workspace& workspace, const catalog::Entry& entry) {
  return workspace.storage.Exists(delta::CommitKey(TableOf(workspace, entry), {0}));
}

// The old tables go last, because it is by them that an unfinished erasure is known.
std::vector<std::string> CleanUp(Workspace& workspace, const catalog::Entry& entry) {
  RemoveByProducts(workspace, entry);
  std::vector<std::string> notes = OverwriteDeleted(workspace.catalog);
  RemoveEarlierTables(workspace, entry);
  return notes;
}

class Eraser {
 public:
  Eraser(const Session& session, catalog::Entry entry, const Condition& condition,
         const EraseElsewhere& elsewhere, Erased& erased)
      : session_(session),
        workspace_(session.workspace),
        entry_(std::move(entry)),
        condition_(condition),
        elsewhere_(elsewhere),
        erased_(erased) {}

  void Rehearse() { Choose(Open(workspace_, entry_)); }

  void Run() {
    const auto lock = TakeErasureLock(workspace_, entry_, Wait::kYes);
    entry_ = AsItIsNow(workspace_, entry_);
    if (HasItsLog(workspace_, entry_)) SettleErasure(workspace_, entry_);
    entry_ = AsItIsNow(workspace_, entry_);
    if (Choose(Open(workspace_, entry_))) {
      try {
        MoveToNextTable(*lock);
      } catch (...) {
        rebuild_.reset();
        if (lock->IsStillHeld()) AfterLanding([&] { SettleErasure(workspace_, entry_); });
        throw;
      }
    }
    std::ranges::move(CleanUp(workspace_, entry_), std::back_inserter(erased_.notes));
  }

  void Report() {
    erased_.location = workspace_.storage.Locate(TableOf(workspace_, entry_).folder);
    for (const catalog::Entry& copy : CopiesOf(workspace_.catalog, entry_))
      erased_.copies.push_back(copy.name.ToString());
    std::ranges::move(WhatStays(workspace_, *choice_), std::back_inserter(erased_.notes));
    erased_.notes.emplace_back(
        "Backups, and files that were downloaded or written outside the workspace, are not "
        "reached.");
  }

 private:
  // True if the table must be rebuilt. What is known by telltales goes now: after a crash past the
  // commit point, nothing could tell them.
  bool Choose(Dataset dataset) {
    const Forecast forecast =
        Foresee(workspace_, choice_.emplace(session_, std::move(dataset), condition_));
    erased_.rows = forecast.rows;
    erased_.latest = forecast.latest;
    erased_.versions = forecast.versions;
    elsewhere_(*choice_, erased_);
    if (!erased_.dry_run) RemoveMentions(workspace_, *choice_);
    return forecast.rows > 0 || forecast.has_leftovers;
  }

  Dataset CommitFence() {
    return UntilLanded(workspace_, [&]() -> std::optional<Dataset> {
      Dataset dataset = OpenStructured(workspace_, entry_.name.ToString());
      if (dataset.entry.id != entry_.id) throw catalog::NoSuchDataset(dataset.name(), "");
      Transaction transaction(session_, std::move(dataset));
      CommitRecord fence = transaction.NextRecord(Action::kErase);
      MakeFence(fence);
      if (!transaction.Commit(std::move(fence))) return std::nullopt;
      return transaction.dataset();
    });
  }

  void MoveToNextTable(catalog::Lock& lock) {
    delta::CheckWritable(choice_->dataset().snapshot, false);
    rebuild_.emplace(workspace_, *choice_).CopyUpTo(choice_->dataset().snapshot.version);
    const Dataset fenced = CommitFence();
    if (!choice_->Extend(fenced)) {
      rebuild_.reset();
      SettleErasure(workspace_, entry_);
      Choose(fenced);
      rebuild_.emplace(workspace_, *choice_);
    }
    rebuild_->CopyUpTo({fenced.snapshot.version.value - 1});
    if (!lock.IsStillHeld()) {
      throw MachineFailure(
          "catalog_failed",
          fmt::format("The catalog let go of {}'s lock. Its rows are as they were.", entry_.name),
          "Run the same erasure again.");
    }
    SwitchTables(workspace_, entry_, rebuild_->Finish(erased_.rows));
    ++entry_.generation;
  }

  const Session& session_;
  Workspace& workspace_;
  catalog::Entry entry_;
  const Condition& condition_;
  const EraseElsewhere& elsewhere_;
  Erased& erased_;
  std::optional<Choice> choice_;
  std::optional<Rebuild> rebuild_;
};

}  // namespace

Erased Erase(const Session& session, const std::string& name, const Condition& condition,
             DryRun dry_run, const EraseElsewhere& elsewhere) {
  Erased erased{.dataset = name, .dry_run = dry_run == DryRun::kYes};
  Eraser eraser(session, OpenStructured(session.workspace, name).entry, condition, elsewhere,
                erased);
  erased.dry_run ? eraser.Rehearse() : eraser.Run();
  eraser.Report();
  return erased;
}

std::optional<catalog::Entry> FinishErasure(Workspace& workspace, const catalog::Entry& entry) {
  const auto is_there = [&](const delta::Table& table) {
    return !workspace.storage.ListAll(table.folder).empty();
  };
  const auto has_earlier = [&](const catalog::Entry& each) {
    return std::ranges::any_of(EarlierTablesOf(workspace, each), is_there);
  };
  if (!is_there(NextTableOf(workspace, entry)) && !has_earlier(entry)) {
    // A crash may have left their folders, empty.
    if (workspace.storage.IsFolder()) RemoveEarlierTables(workspace, entry);
    return entry;
  }
  const auto lock = TakeErasureLock(workspace, entry, Wait::kNo);
  if (!lock) return std::nullopt;
  if (!HasItsLog(workspace, AsItIsNow(workspace, entry))) return entry;
  SettleErasure(workspace, entry);
  catalog::Entry settled = AsItIsNow(workspace, entry);
  if (has_earlier(settled)) CleanUp(workspace, settled);
  return settled;
}

std::vector<CommitRecord> ErasuresOf(Workspace& workspace, const catalog::Entry& entry) {
  std::vector<CommitRecord> records;
  for (const auto& commit : catalog::CommitsMarked(workspace.catalog, entry.id, kErasureMark))
    records.push_back(Decode(commit).record);
  return records;
}

}  // namespace varve::datasets
