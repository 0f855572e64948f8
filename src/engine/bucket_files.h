// How DuckDB reads the bound files that lie in a bucket.
#pragma once

#include "engine/select.h"

namespace duckdb {
class FileSystem;
}  // namespace duckdb

namespace varve::engine {

bool ReadsFromBucket(const Bindings& bindings);

// Lets `files` read those, and nothing else of any bucket, whatever it could read before.
void SetBucketFiles(duckdb::FileSystem& files, const Bindings& bindings);

}  // namespace varve::engine
