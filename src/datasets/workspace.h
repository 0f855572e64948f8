// All of the outside world that datasets touch, and who is touching it.
#pragma once

#include <cstdint>
#include <functional>

#include "access/principal.h"
#include "base/clock.h"
#include "catalog/catalog.h"
#include "storage/storage.h"

namespace varve::datasets {

struct Workspace {
  storage::Storage& storage;
  catalog::Catalog& catalog;
  Clock clock = SystemTime;
  Random random = SystemRandom;
};

// Told, one call at a time, how far a long write has come: in bytes of its input, and in rows.
using Progress = std::function<void(uint64_t bytes, uint64_t total_bytes, int64_t rows)>;

// One person's request to a workspace.
struct Session {
  Workspace& workspace;
  access::Principal principal;
  Progress progress;  // May be empty.
};

}  // namespace varve::datasets
