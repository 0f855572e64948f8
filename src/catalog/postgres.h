// The catalog's database as PostgreSQL 14 or later, which any number of machines may share.
#pragma once

#include <chrono>
#include <string>

#include "catalog/catalog.h"

namespace varve::catalog {

// Call it once for a process: all that its result opens share a few connections. A database that
// has no tables of varve's counts as absent. Refuses with `bad_setting` what is no libpq URL.
//
// - A process that says nothing for `lease` loses its locks, and a Transact that is idle for as
//   long is undone. A catalog whose lock has been lost fails with `lease_lost` until it is dropped.
// - A broken connection is replaced. If that fails, the code is `catalog_unreachable` and nothing
//   was written. A write is never repeated: one whose commit got no answer is `outcome_unknown`.
Catalog::Connect PostgresAt(std::string url, std::chrono::seconds lease = std::chrono::seconds(15));

}  // namespace varve::catalog
