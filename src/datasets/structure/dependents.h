// What stands in the way of removing a dataset, or a part of one that something relies on.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

// Refuses if anything depends on the dataset, naming each dependent and what to do about it.
// `what` starts the message: "orders cannot be trashed".
void RefuseIfNeeded(const Session& session, const Dataset& dataset, std::string code,
                    std::string_view what);

// Drops the needs that dependents recorded for a change which never landed.
void RecheckDependents(Workspace& workspace, const Dataset& dataset);

}  // namespace varve::datasets
