// Reads the whole of a log, and trusts neither its hint nor its checkpoints.
#pragma once

#include <string>
#include <vector>

#include "delta/log_files.h"

namespace varve::delta {

struct LogDamage {
  enum class Part { kCommit, kCheckpoint, kHint };  // The table can do without the last two.

  Part part = Part::kCommit;
  std::string key;
  std::string message;

  // The commits at which the table is read through that file.
  LogVersion first;
  LogVersion last;
};

// Each commit that is missing, unreadable or not as it was sealed; each such checkpoint, or one
// that the commits do not add up to; and a wrong hint. The log must reach at least to `known`.
std::vector<LogDamage> ListLogDamage(const Table& table, LogVersion known = {0});

// The bytes of a commit, or of a part of a checkpoint. Each refuses with `damaged_table` what is
// missing or has a broken seal.
std::string ReadSoundCommit(const Table& table, LogVersion version);
std::string ReadSoundCheckpoint(const Table& table, const std::string& key);

}  // namespace varve::delta
