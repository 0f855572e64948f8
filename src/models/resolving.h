// How SQL reads each kind of named thing, and what a change to a dataset would break.
#pragma once

#include "datasets/workspace.h"
#include "query/resolvers.h"

namespace varve::models {

// Also gives the workspace its resolvers and its `find_breakage`. Each must outlive the other.
void RegisterKinds(datasets::Workspace& workspace, query::Resolvers& resolvers);

}  // namespace varve::models
