// The datasets that a process has opened lately, so that opening one again reads only new commits.
//
// A commit never changes, so nothing here goes stale: the caller says which one it wants.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct DueCheckpoint {
  delta::Table table;
  LogVersion version;

  void Write() const;
};

// Safe from several threads.
class OpenDatasets {
 public:
  // Fills in the snapshot and layout of `dataset` at that commit, if an earlier one near it is
  // known.
  [[nodiscard]] bool Recall(LogVersion version, Dataset& dataset);

  // Keeps the newest state of each table, and forgets the longest unused past a budget of files.
  void Remember(const Dataset& dataset);

  // For a table that is removed, so that another may take its folder.
  void Forget(const std::string& folder);

  // Leaves a checkpoint to whoever calls TakeDeferred, so that no writer waits for it. False if
  // nobody has ever called that.
  [[nodiscard]] bool Defer(const DueCheckpoint& due);
  std::vector<DueCheckpoint> TakeDeferred();

 private:
  struct State {
    std::string folder;
    delta::Snapshot snapshot;
    Layout layout;

    size_t Weight() const;
  };
  using States = std::list<std::shared_ptr<const State>>;

  std::shared_ptr<const State> Find(const std::string& folder);

  void Drop(States::iterator state);

  std::mutex mutex_;
  States states_;  // The last used is first.
  std::map<std::string, States::iterator> by_folder_;
  size_t weight_ = 0;
  bool is_tended_ = false;
  std::map<std::string, DueCheckpoint> deferred_;
};

}  // namespace varve::datasets
