// Choosing how Parquet stores a column, from a sample of its values.
//
// Building a dictionary is the dearest step of writing, and compressing the next, so each is done
// only where it pays. Every choice is one that Spark, Trino, DuckDB and delta-rs read.
#pragma once

#include <span>

#include "base/batch.h"

namespace varve::delta {

enum class Encoding {
  kDictionary,     // Few distinct values.
  kDifferences,    // Integers that lie close to their neighbours: DELTA_BINARY_PACKED.
  kCompressed,     // Plain values that snappy makes smaller.
  kPackedLengths,  // Text that snappy does little for: DELTA_LENGTH_BYTE_ARRAY.
  kPlain,
};

Encoding ChooseEncoding(std::span<const Array> arrays, const Type& type);

}  // namespace varve::delta
