// Turns a guarded tree into one that DuckDB can bind with no catalog.
#pragma once

#include "engine/relation.h"
#include "engine/select.h"
#include "engine/tree.h"

namespace varve::engine {

// Puts a subquery in place of each table that is in `relations`, and a constant in place of each
// parameter. Joins dotted column names, and keeps hidden columns out of `*`. Sets
// `context.columns` to the names that the query could have meant.
void Resolve(Query& query, const Relations& relations, const Parameters& parameters,
             FaultContext& context);

}  // namespace varve::engine
