// What a commit says of a dataset's source, and the turn that whoever moves it takes.
#pragma once

#include <memory>
#include <string>

#include "datasets/dataset.h"

namespace varve::sync {

struct Position {
  int64_t step = 0;  // Counts the batches of streams, by which dead letters know if theirs landed.
  std::string epoch;
  Json at;  // Each way has its own form.

  static Position Of(const datasets::Standing& standing);
  Json ToJson() const;
};

enum class Turn {
  kToRun,    // Held for a whole sync, or for as long as a stream is followed.
  kToWrite,  // Held for one commit.
};

// Null if another has it and `wait` is kNo.
std::unique_ptr<catalog::Lock> TakeTurn(datasets::Workspace& workspace, const catalog::Entry& entry,
                                        Turn turn,
                                        catalog::Lock::Wait wait = catalog::Lock::Wait::kYes);

// None while it awaits its first rows.
Columns KnownColumns(const datasets::Dataset& dataset);

}  // namespace varve::sync
