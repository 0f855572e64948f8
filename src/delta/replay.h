// Adds up commits, in time that grows with their actions and not with the table.
#pragma once

#include <cstdint>
#include <string>

#include "delta/table.h"

namespace varve::delta {

// A removed file leaves a hole, and the holes are closed once, by the destructor. Until then the
// snapshot's files are not to be read.
class Replay {
 public:
  explicit Replay(Snapshot& snapshot);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  // Moves the snapshot on by one version.
  void Apply(Commit commit);

 private:
  void Add(DataFile file);
  void Remove(DataFile file);
  void ForgetTombstone(const std::string& identity);
  size_t PositionOf(int64_t arrival) const;

  Snapshot& snapshot_;
  FileIndex& index_;
  size_t first_hole_ = SIZE_MAX;
};

}  // namespace varve::delta
