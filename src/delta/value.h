// One value of a primitive type, as a bound in statistics or a partition's value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/batch.h"

namespace varve::delta {

// An integer, a boolean, an unscaled decimal, or a count of days or microseconds.
using Whole = __int128_t;

// Values of one type compare as that type does. Text compares by its bytes.
using Value = std::variant<Whole, double, std::string>;

struct Bounds {
  Value min;
  Value max;
};

// Reads the log's spelling. Nothing if the text is not exactly a value of that type. A timestamp
// with no offset is in UTC.
std::optional<Value> ParseValue(std::string_view text, const arrow::DataType& type);

// The row must not be null, nor the array nested.
Value ValueAt(const arrow::Array& array, int64_t row);

Array Repeat(const Value& value, const std::shared_ptr<arrow::DataType>& type, int64_t rows);

}  // namespace varve::delta
