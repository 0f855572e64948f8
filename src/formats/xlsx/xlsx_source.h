// One sheet of an Excel workbook.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "formats/source.h"
#include "formats/xlsx/package.h"

namespace varve::formats {

// Reads the sheet that the options name, else the first that has the known columns, else the first
// visible one that has data. Refuses with `unknown_sheet` a name or number that the workbook lacks.
std::unique_ptr<Source> OpenXlsx(const Input& input, const SourceContext& context);

// The same for a workbook whose parts come from elsewhere. `open` is called for each stream.
std::unique_ptr<Source> OpenXlsx(std::string file, std::function<Package()> open,
                                 const SourceContext& context);

}  // namespace varve::formats
