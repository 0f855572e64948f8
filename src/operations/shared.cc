#include "operations/shared.h"

#include "base/limits.h"
#include "datasets/open_datasets.h"
#include "sync/gatherer.h"
#include "trino/cluster.h"

namespace varve::operations {

std::shared_ptr<void> WriteTurns::Take(const std::string& dataset) {
  std::shared_ptr<std::mutex> turn;
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(turns_, [](const auto& entry) { return entry.second.expired(); });
    turn = turns_[dataset].lock();
    if (!turn) turns_[dataset] = turn = std::make_shared<std::mutex>();
  }
  turn->lock();
  return {nullptr, [turn](void*) { turn->unlock(); }};
}

void RecentWrites::Note(const std::string& dataset, Instant now) {
  const std::lock_guard lock(mutex_);
  last_write_[dataset] = now;
}

std::map<std::string, Instant> RecentWrites::Take(Instant settled) {
  const std::lock_guard lock(mutex_);
  std::map<std::string, Instant> all = last_write_;
  std::erase_if(last_write_, [&](const auto& entry) { return entry.second < settled; });
  return all;
}

Shared::Shared(const std::filesystem::path& workspace, Settings chosen)
    : folder(std::filesystem::weakly_canonical(std::filesystem::absolute(workspace))),
      settings(std::move(chosen)),
      cache(settings.cache_mb * limits::kMiB),
      quota(folder, settings.storage, settings.quota_mb * static_cast<int64_t>(limits::kMiB)),
      events(std::make_shared<sync::Gatherer>()),
      open_datasets(std::make_shared<datasets::OpenDatasets>()) {
  if (settings.trino_url.empty()) return;
  trino = std::make_shared<trino::Cluster>(settings.trino_url, settings.trino_catalog,
                                           settings.trino_password);
}

}  // namespace varve::operations
