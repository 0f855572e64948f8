// The catalog's tables, as numbered steps. A released step never changes.
#pragma once

#include "catalog/database.h"

namespace varve::catalog {

// Applies the steps that the database lacks, all or none. Refuses with `newer_workspace` one that
// has a step which this release does not know.
void Migrate(Database& database);

}  // namespace varve::catalog
