// Delimited text: CSV, TSV and their kin, in whatever dialect the file was saved.
#pragma once

#include <memory>

#include "formats/source.h"

namespace varve::formats {

// Finds the encoding, the dialect and the header from the start of the file, unless the options
// state them. Refuses a file that is empty or binary, or that passes a limit.
std::unique_ptr<Source> OpenCsv(const Input& input, const SourceContext& context);

}  // namespace varve::formats
