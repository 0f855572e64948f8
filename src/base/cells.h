// The one way in which a value is written out. Reading it back gives the same value.
#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <string>

#include "base/json.h"
#include "base/type.h"

namespace varve {

// As plain text, and nothing for null. Floats take the fewest digits that give them back, and
// always look like floats: "2.0", "1e+30", "NaN", "-Infinity". Decimals show their whole scale.
// Dates and times are as in base/calendar.h, binary is base64, and a list is JSON.
void AppendCellText(const arrow::Array& array, int64_t row, const Type& type, std::string& out);
std::string CellText(const arrow::Array& array, int64_t row, const Type& type);

// As JSON. Decimals, whole numbers past 2^53, NaN and infinities are strings, because most JSON
// readers would round or refuse them. A json value is embedded as it is.
void AppendCellJson(const arrow::Array& array, int64_t row, const Type& type, std::string& out);
Json CellJson(const arrow::Array& array, int64_t row, const Type& type);

}  // namespace varve
