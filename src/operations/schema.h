// The JSON Schema of a request or an answer.
#pragma once

#include "base/json.h"
#include "base/shape.h"

namespace varve::operations {

// A request must have its needed fields, and no strange ones. An answer has every field that is
// neither optional nor sparse, and a later release may add more.
enum class Direction { kRequest, kAnswer };

Json SchemaOf(const Shape& shape, Direction direction);

}  // namespace varve::operations
