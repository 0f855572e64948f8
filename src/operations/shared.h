// What all calls to one workspace share while a process lives. Safe from several threads.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/clock.h"
#include "jobs/board.h"
#include "jobs/quota.h"
#include "operations/settings.h"
#include "query/cache.h"

namespace varve::sync {
class Gatherer;
}  // namespace varve::sync

namespace varve::datasets {
class OpenDatasets;
}  // namespace varve::datasets

namespace varve::trino {
class Cluster;
}  // namespace varve::trino

namespace varve::operations {

// Small writes to one dataset land sooner in turn than by racing for each commit.
class WriteTurns {
 public:
  // Waits, and holds the turn for as long as the result lives.
  [[nodiscard]] std::shared_ptr<void> Take(const std::string& dataset);

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<std::mutex>> turns_;
};

// The datasets that have been written to, and await profiling and perhaps compaction.
class RecentWrites {
 public:
  void Note(const std::string& dataset, Instant now);

  // Each with the time of its last write. Those last written before `settled` are forgotten.
  std::map<std::string, Instant> Take(Instant settled);

 private:
  std::mutex mutex_;
  std::map<std::string, Instant> last_write_;
};

struct Shared {
  Shared(const std::filesystem::path& workspace, Settings chosen);

  const std::filesystem::path folder;
  const Settings settings;
  query::Cache cache;
  jobs::Quota quota;
  jobs::Board board;
  WriteTurns write_turns;
  RecentWrites recent_writes;
  std::shared_ptr<sync::Gatherer> events;
  std::shared_ptr<datasets::OpenDatasets> open_datasets;
  std::shared_ptr<const trino::Cluster> trino;
  std::atomic<bool> stopping = false;
};

}  // namespace varve::operations
