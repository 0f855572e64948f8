// The names of the files in `_delta_log`, and which of them are there.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "delta/table.h"

namespace varve::delta {

struct Checkpoint {
  LogVersion version;
  std::vector<std::string> keys;  // Of all its parts.
  Instant modified;
};

struct LogListing {
  std::map<LogVersion, Instant> commits;  // With when each was modified.
  std::vector<Checkpoint> checkpoints;    // The complete ones, oldest first.

  std::optional<LogVersion> Newest() const;
};

std::string CommitKey(const Table& table, LogVersion version);
std::string ClassicCheckpointKey(const Table& table, LogVersion version);
std::string CheckpointHintKey(const Table& table);

LogListing ListLog(const Table& table);

// The checkpoint that `_last_checkpoint` names, which need not exist. Nothing if that hint is
// missing or makes no sense.
std::optional<Checkpoint> ReadCheckpointHint(const Table& table);
std::optional<Checkpoint> ParseCheckpointHint(const Table& table, std::string_view text);
void WriteCheckpointHint(const Table& table, LogVersion version, int64_t actions);

}  // namespace varve::delta
