// Reading the log: finding the best checkpoint and the newest commit.
#include "delta/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "delta/action_json.h"
#include "delta/checkpoint.h"
#include "delta/features.h"
#include "delta/log_files.h"
#include "delta/refusals.h"
#include "delta/replay.h"

namespace varve::delta {
namespace {

// How far past a missing commit to look for later ones. ListLogDamage finds any gap.
constexpr std::array kProbeDistances = {1, 2, 3, 4, 6, 8, 12, 16, 32, 64};

bool HasCommit(const Table& table, LogVersion version) {
  return table.storage->Exists(CommitKey(table, version));
}

bool HasCommitAfter(const Table& table, LogVersion version) {
  std::array<std::string, kProbeDistances.size()> keys;
  std::ranges::transform(kProbeDistances, keys.begin(), [&](int distance) {
    return CommitKey(table, {version.value + distance});
  });
  return table.storage->AnyExists(keys);
}

Error MissingCommit(const Table& table, LogVersion version) {
  return Damaged(table.storage->Locate(CommitKey(table, version)), "is missing from the log");
}

void ReplayToTheEnd(const Table& table, Snapshot& snapshot) {
  Replay replay(snapshot);
  while (std::optional<Commit> commit = ReadCommit(table, snapshot.version.Next())) {
    replay.Apply(*std::move(commit));
  }
  CheckReadable(snapshot.protocol);
}

// Spares listing a long log. Gives nothing at the first doubt, and leaves the verdict to listing.
std::optional<Snapshot> ReadFromHint(const Table& table, std::optional<LogVersion> version,
                                     Tombstones tombstones) {
  const std::optional<Checkpoint> hint = ReadCheckpointHint(table);
  if (!hint || (version && hint->version > *version) || !HasCommit(table, hint->version)) {
    return std::nullopt;
  }
  try {
    Snapshot snapshot = ReadCheckpoint(table, *hint, tombstones);
    if (version) {
      ReplayUpTo(table, *version, snapshot);
    } else {
      ReplayToTheEnd(table, snapshot);
    }
    return snapshot;
  } catch (const Error& error) {
    if (!IsDamage(error)) throw;
    return std::nullopt;
  }
}

// The newest sound checkpoint up to `version`, or else the empty table before the first commit.
Snapshot BestStart(const Table& table, const LogListing& listing, LogVersion version,
                   Tombstones tombstones) {
  std::optional<Error> damage;
  for (const Checkpoint& checkpoint : std::views::reverse(listing.checkpoints)) {
    if (checkpoint.version > version) continue;
    try {
      return ReadCheckpoint(table, checkpoint, tombstones);
    } catch (const Error& error) {
      if (!IsDamage(error)) throw;
      damage = error;
    }
  }
  if (damage && !listing.commits.contains({0})) throw *std::move(damage);
  return {};
}

std::optional<Snapshot> ReadFromListing(const Table& table, std::optional<LogVersion> version,
                                        Tombstones tombstones) {
  const LogListing listing = ListLog(table);
  const std::optional<LogVersion> newest = listing.Newest();
  if (!newest) return std::nullopt;
  const LogVersion wanted = version.value_or(*newest);
  if (wanted > *newest || wanted.value < 0) {
    throw Refusal("unknown_version",
                  fmt::format("The Delta table at {} has no log version {}.",
                              table.storage->Locate(table.folder), wanted),
                  fmt::format("Its newest is {}.", *newest));
  }
  Snapshot snapshot = BestStart(table, listing, wanted, tombstones);
  ReplayUpTo(table, wanted, snapshot);
  return snapshot;
}

}  // namespace

std::optional<Commit> ReadCommit(const Table& table, LogVersion version) {
  const std::string key = CommitKey(table, version);
  std::optional<std::string> text = table.storage->Read(key);
  if (!text) {
    if (!HasCommitAfter(table, version)) return std::nullopt;
    // Other writers may have made both commits just now.
    text = table.storage->Read(key);
    if (!text && HasCommit(table, {version.value - 1})) throw MissingCommit(table, version);
    if (!text) return std::nullopt;
  }
  const std::string location = table.storage->Locate(key);
  Commit commit = ParseCommit(*text, location);
  if (version.value == 0 && !(commit.protocol && commit.metadata)) {
    throw Damaged(location, "lacks the table's protocol or metadata");
  }
  return commit;
}

void ReplayUpTo(const Table& table, LogVersion last, Snapshot& snapshot) {
  Replay replay(snapshot);
  while (snapshot.version < last) {
    std::optional<Commit> commit = ReadCommit(table, snapshot.version.Next());
    if (!commit) throw MissingCommit(table, snapshot.version.Next());
    replay.Apply(*std::move(commit));
  }
  CheckReadable(snapshot.protocol);
}

std::optional<Snapshot> ReadSnapshot(const Table& table, std::optional<LogVersion> version,
                                     Tombstones tombstones) {
  if (std::optional<Snapshot> snapshot = ReadFromHint(table, version, tombstones)) return snapshot;
  return ReadFromListing(table, version, tombstones);
}

LogVersion OldestVersion(const Table& table) {
  const LogListing listing = ListLog(table);
  // Every commit after `missing` is there.
  LogVersion missing = listing.Newest().value_or(LogVersion{-1});
  while (listing.commits.contains(missing)) --missing.value;
  if (missing.value < 0) return {0};
  const auto first =
      std::ranges::lower_bound(listing.checkpoints, missing, {}, &Checkpoint::version);
  if (first == listing.checkpoints.end()) throw MissingCommit(table, missing);
  return first->version;
}

std::map<LogVersion, Instant> LogFileTimes(const Table& table) {
  LogListing listing = ListLog(table);
  for (const Checkpoint& checkpoint : listing.checkpoints) {
    listing.commits.try_emplace(checkpoint.version, checkpoint.modified);
  }
  return std::move(listing.commits);
}

void Apply(const Commit& commit, Snapshot& snapshot) {
  if (commit.protocol) CheckReadable(*commit.protocol);
  Replay(snapshot).Apply(commit);
}

}  // namespace varve::delta
