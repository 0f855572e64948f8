// JSON and JSON Lines: an array of records, one record after another, or records under a key.
#pragma once

#include <memory>

#include "formats/source.h"

namespace varve::formats {

// With kJsonLines, a lone object is a record even if it holds a list of others. With kJson it is
// searched for that list, which takes a pass over the file unless the options name it.
std::unique_ptr<Source> OpenJson(const Input& input, const SourceContext& context, Format format);

}  // namespace varve::formats
