// What one pass over a column of a new file finds out.
#pragma once

#include <optional>
#include <span>

#include "base/batch.h"
#include "delta/value.h"

namespace varve::delta {

struct Bounds {
  Value min;
  Value max;
};

struct Summary {
  int64_t nulls = 0;
  size_t longest_text = 0;

  // Nothing if the column has no value, holds NaN or an infinity, or is of a type that readers do
  // not prune by: bool, binary, json or a list.
  std::optional<Bounds> bounds;
};

Summary Summarize(std::span<const Array> arrays, const Type& type);

}  // namespace varve::delta
