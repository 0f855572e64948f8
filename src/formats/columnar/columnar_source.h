// Parquet and Arrow IPC, whose values come with types of their own.
#pragma once

#include <memory>

#include "formats/source.h"

namespace varve::formats {

// `format` is kParquet or kArrow. Refuses a file that is damaged, truncated or encrypted, or that
// has no columns or too many.
std::unique_ptr<Source> OpenColumnar(const Input& input, const SourceContext& context,
                                     Format format);

}  // namespace varve::formats
