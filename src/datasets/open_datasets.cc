#include "datasets/open_datasets.h"

#include "datasets/erase/generations.h"
#include "delta/log.h"
#include "delta/log_files.h"

namespace varve::datasets {
namespace {

// A file or a column takes about a kilobyte.
constexpr size_t kMostWeight = 100'000;
constexpr int64_t kMostCommitsReplayed = 100;

}  // namespace

void DueCheckpoint::Write() const {
  // An open dataset lacks the tombstones.
  const auto whole = delta::ReadSnapshot(table, version);
  if (!whole) return;
  // An erasure may have deleted the table meanwhile, and statistics hold values.
  const auto take_back_if_late = [&] {
    if (IsRemoved(table, version))
      table.storage->Remove(delta::ClassicCheckpointKey(table, version));
  };
  try {
    delta::WriteCheckpoint(table, *whole);
  } catch (...) {
    take_back_if_late();
    throw;
  }
  take_back_if_late();
}

size_t OpenDatasets::State::Weight() const {
  return 1 + snapshot.files.size() + layout.structure.columns.size();
}

bool OpenDatasets::Recall(LogVersion version, Dataset& dataset) {
  const std::shared_ptr<const State> known = Find(dataset.table.folder);
  if (!known) return false;
  const int64_t behind = version.value - known->snapshot.version.value;
  if (behind < 0 || behind > kMostCommitsReplayed) return false;
  dataset.snapshot = known->snapshot;
  dataset.layout = known->layout;
  if (behind == 0) return true;
  delta::ReplayUpTo(dataset.table, version, dataset.snapshot);
  if (dataset.snapshot.metadata != known->snapshot.metadata) {
    dataset.layout = ReadLayout(dataset.snapshot.metadata);
  }
  Remember(dataset);
  return true;
}

void OpenDatasets::Remember(const Dataset& dataset) {
  auto state = std::make_shared<State>(dataset.table.folder, dataset.snapshot, dataset.layout);
  state->snapshot.tombstones.clear();
  state->snapshot.index.tombstone_at.clear();

  const std::lock_guard lock(mutex_);
  if (const auto found = by_folder_.find(state->folder); found != by_folder_.end()) {
    if ((*found->second)->snapshot.version > state->snapshot.version) return;
    Drop(found->second);
  }
  weight_ += state->Weight();
  by_folder_[state->folder] = states_.insert(states_.begin(), state);
  while (weight_ > kMostWeight && states_.size() > 1) Drop(std::prev(states_.end()));
}

void OpenDatasets::Forget(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_folder_.find(folder); found != by_folder_.end()) Drop(found->second);
  deferred_.erase(folder);
}

void OpenDatasets::Drop(States::iterator state) {
  weight_ -= (*state)->Weight();
  by_folder_.erase((*state)->folder);
  states_.erase(state);
}

bool OpenDatasets::Defer(const DueCheckpoint& due) {
  const std::lock_guard lock(mutex_);
  if (is_tended_) deferred_[due.table.folder] = due;
  return is_tended_;
}

std::vector<DueCheckpoint> OpenDatasets::TakeDeferred() {
  const std::lock_guard lock(mutex_);
  is_tended_ = true;
  std::vector<DueCheckpoint> taken;
  taken.reserve(deferred_.size());
  for (auto& [folder, due] : deferred_) taken.push_back(std::move(due));
  deferred_.clear();
  return taken;
}

std::shared_ptr<const OpenDatasets::State> OpenDatasets::Find(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto found = by_folder_.find(folder);
  if (found == by_folder_.end()) return nullptr;
  states_.splice(states_.begin(), states_, found->second);
  return states_.front();
}

}  // namespace varve::datasets
