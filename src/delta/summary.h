// What one pass over a column of a new file finds out.
#pragma once

#include <optional>
#include <span>

#include "base/batch.h"
#include "delta/value.h"

namespace varve::delta {

struct Summary {
  int64_t nulls = 0;
  std::optional<int32_t> longest_text;  // Only for a text column.

  // Nothing if the column has no value, holds NaN or an infinity, or is of a type that readers do
  // not prune by: bool, binary, json or a list. Nothing for text either, whose bounds are dear to
  // find: the Parquet encoder has to find them anyway.
  std::optional<Bounds> bounds;
};

Summary Summarize(std::span<const Array> arrays, const Type& type);

}  // namespace varve::delta
