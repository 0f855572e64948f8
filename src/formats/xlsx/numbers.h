// What a workbook's numbers mean. Dates and times are numbers too, told apart only by their format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/source.h"

namespace varve::formats {

// Excel keeps this many significant digits.
constexpr int kExcelDigits = 15;

// The serial number of 1970-01-01, and of the first day after the 29 February 1900 that Excel
// wrongly counts.
constexpr int64_t kSerialOf1970 = 25'569;
constexpr int64_t kFirstTrueSerial = 61;
constexpr int64_t kSerialOfYear10000 = 2'958'466;

struct NumberFormat {
  bool has_date = false;
  bool has_time = false;
  bool is_elapsed = false;  // Counts hours past 24, as [h]:mm does.
  size_t padded_to = 0;     // For a format of nothing but zeros, as postal codes have.
};

NumberFormat BuiltInNumberFormat(int64_t id);
NumberFormat ParseNumberFormat(std::string_view code);

// Appends what a cell with the value `stored` shows, and gives its kind, or nothing if that is no
// number. A fraction keeps 15 digits and a time milliseconds, since the rest is binary noise.
std::optional<CellKind> AppendNumberCell(std::string_view stored, const NumberFormat& format,
                                         bool counts_from_1904, std::string& out);

}  // namespace varve::formats
