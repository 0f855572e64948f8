// A table as an asker under a policy sees it.
#pragma once

#include <string>

#include "engine/relation.h"

namespace duckdb {
class DatabaseInstance;
}  // namespace duckdb

namespace varve::engine {

// As ScanOf, for a binding with a restriction. The relation's SQL names no hidden column, and
// holds no filter or key: those are in functions that this adds to the database. Refuses with
// `policy_unusable`.
Relation RestrictedScanOf(duckdb::DatabaseInstance& database, const std::string& table,
                          const Binding& binding);

}  // namespace varve::engine
