// Finds out what kind of file an input is, and opens it as that.
#pragma once

#include <memory>

#include "formats/source.h"

namespace varve::formats {

// The format is the one that the options state, else the one that the content shows, else the one
// that the name suggests; all of them under compression too. Refuses an empty file with
// `empty_file`, and one that holds no table with `unsupported_format`, saying what it is.
std::unique_ptr<Source> OpenSource(const Input& input, const SourceContext& context);

}  // namespace varve::formats
