// How SQL reads a dataset.
#pragma once

#include "datasets/dataset.h"
#include "query/resolvers.h"

namespace varve::datasets {

// `_extra` can be named as soon as the structure would keep one.
Columns ReadableColumns(const Dataset& dataset);

// Its columns and files, behind the asker's policies.
query::Resolved Resolve(const Session& session, const Dataset& dataset);

// The workspace must outlive it.
query::Resolver DatasetResolver(Workspace& workspace);

}  // namespace varve::datasets
