// Reading checkpoints: classic, multi-part and v2. log.h has WriteCheckpoint.
#pragma once

#include "delta/log.h"
#include "delta/log_files.h"

namespace varve::delta {

// Refuses, with `damaged_table`, one that is missing, unreadable or short of a sidecar.
Snapshot ReadCheckpoint(const Table& table, const Checkpoint& checkpoint,
                        Tombstones tombstones = Tombstones::kAll);

}  // namespace varve::delta
