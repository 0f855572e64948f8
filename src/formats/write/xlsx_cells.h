// One value as a workbook's cell. What Excel would round or misplace is written as text.
#pragma once

#include <string>
#include <string_view>

#include "base/batch.h"

namespace varve::formats {

// The part that holds the styles to which these cells refer.
std::string XlsxStyles();

// `name` is such as "B7". Text is never a formula. Each refuses, with `too_large_for_xlsx`, a text
// that is longer than Excel allows. A null appends nothing.
void AppendXlsxText(std::string_view name, std::string_view text, std::string& out);
void AppendXlsxCell(std::string_view name, const arrow::Array& array, int64_t row,
                    const Column& column, std::string& out);

}  // namespace varve::formats
