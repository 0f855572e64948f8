// Going through every commit of a dataset's log, from the first.
#pragma once

#include <functional>

#include "datasets/dataset.h"

namespace varve::datasets {

// Calls `visit` with the dataset as it stood after each commit up to that of `newest`, replayed
// from the log's JSON alone. Refuses with `damaged_table` a log that lacks a commit.
void WalkLog(Workspace& workspace, const Dataset& newest,
             const std::function<void(const Dataset&, const delta::Commit&)>& visit);

}  // namespace varve::datasets
