// What this process knows about jobs beyond the catalog: how far each has come, and when to look.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "base/fields.h"

namespace varve::jobs {

struct Progress {
  int64_t bytes = 0;
  int64_t total_bytes = 0;
  int64_t rows = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.bytes, {"bytes", "While a load runs, how much of its files it has read."});
    field(self.total_bytes, {"total_bytes", "Their size."});
    field(self.rows, {"rows", "How many rows it has met."});
  }
};

// Safe from several threads.
class Board {
 public:
  void Report(const std::string& id, const Progress& progress);
  Progress ProgressOf(const std::string& id) const;

  bool IsRunning(const std::string& id) const;

  void AskToStop(const std::string& id);
  bool ShouldStop(const std::string& id) const;

  // Wakes all who wait, since a job has been queued or, with `id`, has stopped running.
  void Announce(const std::string& id = "");

  // Take news() before looking at the catalog, and then Wait misses nothing. It also returns after
  // a short while, because another process may have changed the catalog.
  uint64_t news() const;
  void Wait(uint64_t news_seen) const;

 private:
  struct Running {
    Progress progress;
    bool should_stop = false;
  };

  mutable std::mutex mutex_;
  mutable std::condition_variable announced_;
  uint64_t news_ = 0;
  std::map<std::string, Running> running_;
};

}  // namespace varve::jobs
