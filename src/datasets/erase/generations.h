// How a dataset moves from one table to the next, with no write lost and whatever crashes.
//
// An erasure holds its lock throughout. It copies the table into the next generation's folder,
// commits a fence to the old log, copies what landed before that, and writes a commit of
// Action::kErase in the fence's place. That commit is the commit point, and the catalog follows it.
// A writer that meets a fence waits for the lock, and settles what a crashed erasure left.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/history/catch_up.h"

namespace varve::datasets {

// The kind of catalog::Mark that a commit of Action::kErase carries.
constexpr const char* kErasureMark = "erasure";

// A fence is a compaction of nothing, so it does no harm in a log that stays in use.
void MakeFence(CommitRecord& record);
bool IsFence(const CommitRecord& record);

std::unique_ptr<catalog::Lock> TakeErasureLock(Workspace& workspace, const catalog::Entry& entry,
                                               catalog::Lock::Wait wait);

// The table that an erasure would move it to.
delta::Table NextTableOf(Workspace& workspace, catalog::Entry entry);

// Whether `later` was switched to, though the entry names an earlier table: that table and the
// catalog have then been put back from a backup. An erasure that was given up has left its fence.
bool WasSwitchedTo(Workspace& workspace, const catalog::Entry& entry, const delta::Table& later);

// These two need the lock.

// Moves the catalog to the next table, whose log is complete. `records` are those of its records
// that differ from the old log's, and end with the erasure's own.
void SwitchTables(Workspace& workspace, const catalog::Entry& entry,
                  std::span<const LoggedRecord> records);

// Switches to the next table if that is complete, and else removes it. Refuses with `older_catalog`
// if it WasSwitchedTo.
void SettleErasure(Workspace& workspace, const catalog::Entry& entry);

// For a writer that has met a fence. Afterwards the dataset has moved on, or the fence is void.
void AwaitErasure(Workspace& workspace, const catalog::Entry& entry);

// Whether a commit that storage has just taken counts. It does not if an erasure had deleted the
// table, and so freed the commit's place.
bool OutlivesErasure(Workspace& workspace, const Dataset& before, const delta::Commit& commit);

// Whether the table has been deleted, or an erasure has begun to delete it. Not so if another
// engine has only cleaned up the start of its log. It once had commit `known`.
bool IsRemoved(const delta::Table& table, LogVersion known);

// The tables that it has left, oldest first. Some may be gone.
std::vector<delta::Table> EarlierTablesOf(Workspace& workspace, catalog::Entry entry);
void RemoveEarlierTables(Workspace& workspace, const catalog::Entry& entry);

}  // namespace varve::datasets
