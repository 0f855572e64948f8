// How SQL reads a dataset.
#pragma once

#include "datasets/dataset.h"
#include "query/resolvers.h"

namespace varve::datasets {

// Its columns and files. `_extra` can be named as soon as the structure would keep one.
query::Resolved Resolve(Workspace& workspace, const Dataset& dataset);

// The workspace must outlive it.
query::Resolver DatasetResolver(Workspace& workspace);

}  // namespace varve::datasets
