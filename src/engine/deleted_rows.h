// Reading Parquet files as if some of their rows were not there.
//
// The rows are left out inside the scan. A condition in the plan would not do: DuckDB may run the
// asker's own first, and a deleted value that cannot be cast would then fail the query.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "engine/select.h"

namespace duckdb {
class DatabaseInstance;
}  // namespace duckdb

namespace varve::engine {

// Ascending row numbers, as a value of Binding::deleted_rows.
std::string RunsOf(std::span<const int64_t> rows);

// The table function that reads the binding's files. It takes read_parquet's arguments.
std::string ScanFunctionOf(const Binding& binding);

// Adds to the database each such function that it lacks.
void AddScanFunctions(duckdb::DatabaseInstance& database, const Bindings& bindings);

}  // namespace varve::engine
