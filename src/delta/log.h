// Reading and writing a table's `_delta_log`.
//
// A log that has a gap or cannot be parsed is refused with `damaged_table`, naming the file. A
// reader feature that varve lacks is refused with `unsupported_feature`, by its name.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "delta/table.h"

namespace varve::delta {

// Nothing if there is no such commit, yet or any more. A commit that is missing between the one
// before it and later ones is a gap, so a caller that reads until nothing comes has read them all.
std::optional<Commit> ReadCommit(const Table& table, LogVersion version);

// A table keeps a tombstone for each file that it has ever removed, and only a checkpoint needs
// them. A snapshot that has left out some must not be written as one.
enum class Tombstones { kAll, kNotNeeded };

// The table at `version`, or at its newest commit, from the best checkpoint. Nothing if the folder
// holds no log. A version past the newest is refused with `unknown_version`.
std::optional<Snapshot> ReadSnapshot(const Table& table,
                                     std::optional<LogVersion> version = std::nullopt,
                                     Tombstones tombstones = Tombstones::kAll);

// Moves `snapshot` on to `last` by the commits between them, faster than Apply would one by one.
void ReplayUpTo(const Table& table, LogVersion last, Snapshot& snapshot);

// The oldest commit at which the table can still be read.
LogVersion OldestVersion(const Table& table);

// When each version's commit file, or else its checkpoint, was last modified. It dates a commit
// that does not date itself. Copying a table changes these times.
std::map<LogVersion, Instant> LogFileTimes(const Table& table);

// Moves `snapshot` on by the commit that follows it. It never searches the snapshot's files; a
// removal only shifts those that came later.
void Apply(const Commit& commit, Snapshot& snapshot);

// Refuses, with `unsupported_feature`, a table whose rules varve could not keep as a writer:
// unknown writer features, invariants, constraints, generated columns, partitions, column mapping,
// or append-only when `removes_rows`.
void CheckWritable(const Snapshot& snapshot, bool removes_rows);

enum class CommitOutcome {
  kLanded,
  kLost,     // Another commit has that version. Read it, check again, and retry.
  kUnknown,  // Storage would not say. Delete nothing.
};

// Writes `commit` as `version`, atomically. `commit.info` must hold a unique `txnId`, by which an
// unclear outcome is settled, and a `timestamp`. If this throws, nothing landed.
[[nodiscard]] CommitOutcome WriteCommit(const Table& table, LogVersion version,
                                        const Commit& commit);

// One is due after every tenth commit, but less often once tombstones have made them large, so
// that they cost each commit alike however old the table is.
bool IsCheckpointDue(const Table& table, LogVersion version);

// Writes a classic checkpoint, then `_last_checkpoint`. The tombstones get row groups of their own.
void WriteCheckpoint(const Table& table, const Snapshot& snapshot);

// The table property by which writers may add deletion vectors. Turning it off leaves those that
// there are.
bool DeletionVectorsEnabled(const Metadata& metadata);
void EnableDeletionVectors(bool enabled, Metadata& metadata);

// The least protocol that has all that `protocol` has, and deletion vectors.
Protocol WithDeletionVectors(Protocol protocol);

// The table properties that stop other engines from cleaning up old versions.
Properties KeepHistoryProperties();

}  // namespace varve::delta
