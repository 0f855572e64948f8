// What is checked of a Parquet file before the library sees it.
#pragma once

#include "formats/input.h"

namespace varve::formats {

// Refuses a file that is encrypted, has no footer, or whose schema is nested too deeply. The
// library follows a schema to any depth, and a few kilobytes of one can exhaust its memory or
// stack.
void CheckParquetFooter(const Input& input);

}  // namespace varve::formats
