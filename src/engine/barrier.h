// The barrier between a policy's row filters and the asker's SQL.
//
// A filter in the same plan as the asker's SQL leaks: DuckDB reorders conditions, and runs
// functions on a file's whole dictionary, so an error can quote a withheld value. So the filters
// run in a query of their own, and the asker's plan holds only a table function that copies that
// query's rows. Neither the files, their statistics nor the filters are in it.
//
// Two things cross inwards: which columns are needed, and comparisons of a column with constants,
// which cannot fail. No error's text crosses outwards.
#pragma once

#include <string>

#include "engine/select.h"

namespace duckdb {
class DatabaseInstance;
}  // namespace duckdb

namespace varve::engine {

// Adds such a function to the database, and gives SQL for FROM that calls it. It is as
// StoredRows(binding), in the same order, with only the columns `kept` and the rows that pass the
// binding's filters. Refuses with `policy_unusable`.
std::string FilteredRows(duckdb::DatabaseInstance& database, const std::string& table,
                         const Binding& binding, const Columns& kept);

}  // namespace varve::engine
