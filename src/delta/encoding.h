// Choosing how Parquet stores a column, from a sample of its values.
//
// Building a dictionary is the dearest step of writing, and compressing the next, so each is done
// only where it pays. Every choice is one that Spark, Trino, DuckDB and delta-rs read. That rules
// out DELTA_LENGTH_BYTE_ARRAY for text, which Spark 3.5 misreads.
#pragma once

#include <span>
#include <vector>

#include "base/batch.h"

namespace varve::delta {

enum class Encoding {
  kDictionary,   // Few distinct values.
  kDifferences,  // Integers that lie close to their neighbours: DELTA_BINARY_PACKED.
  kCompressed,   // Plain values that snappy makes smaller.
  kPlain,
};

// One for each of the columns that the batches have.
std::vector<Encoding> ChooseEncodings(std::span<const Column> columns,
                                      std::span<const Batch> batches);

}  // namespace varve::delta
