// MERGE, as steps of inserts, updates and deletes.
#pragma once

#include "engine/edit_run.h"

namespace varve::engine {

// The source is read once, and each row's match and clause are decided once, before any step. So
// the steps agree with each other even where the SQL samples or draws random numbers.
void Merge(const EditRun& run);

}  // namespace varve::engine
