// One column of an answer, from Trino's JSON to Arrow arrays of one of our types.
#pragma once

#include <span>
#include <string>

#include "base/batch.h"
#include "base/json.h"

namespace varve::trino {

// The nearest of our types that loses nothing, for a column's `typeSignature`.
Type TypeOf(const Json& signature);

// The values at `position` in each row. One that the type cannot hold exactly is refused with
// `query_failed`, and the hint names a cast.
Array ArrayOf(std::span<const Json> rows, size_t position, const Column& column,
              const Json& signature);

}  // namespace varve::trino
