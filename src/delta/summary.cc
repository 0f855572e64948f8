#include "delta/summary.h"

#include <arrow/array/array_binary.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace varve::delta {
namespace {

template <class Number>
struct Extremes {
  Number min = std::numeric_limits<Number>::max();
  Number max = std::numeric_limits<Number>::lowest();
  bool finite = true;

  void Add(Number value) {
    min = std::min(min, value);
    max = std::max(max, value);
    if constexpr (std::is_floating_point_v<Number>) finite &= std::isfinite(value);
  }
};

// By value, so that the compiler may keep it in registers.
template <class Number>
Extremes<Number> With(const arrow::Array& array, Extremes<Number> found) {
  const auto* bytes = array.data()->GetValues<char>(1, array.offset() * sizeof(Number));
  const bool has_nulls = array.null_count() > 0;
  for (int64_t row = 0, rows = array.length(); row < rows; ++row) {
    if (has_nulls && array.IsNull(row)) continue;
    Number value;
    std::memcpy(&value, bytes + row * sizeof(Number), sizeof(Number));
    found.Add(value);
  }
  return found;
}

template <class Number>
std::optional<Bounds> NumberBounds(std::span<const Array> arrays) {
  Extremes<Number> found;
  for (const Array& array : arrays) found = With(*array, found);
  const auto [min, max, finite] = found;
  if (!finite || min > max) return std::nullopt;
  if constexpr (std::is_floating_point_v<Number>) {
    // Some readers order -0.0 below 0.0, so a bound of zero takes in both.
    return Bounds{min == 0 ? -0.0 : double{min}, max == 0 ? 0.0 : double{max}};
  } else {
    return Bounds{Whole{min}, Whole{max}};
  }
}

int32_t LongestText(std::span<const Array> arrays) {
  int32_t longest = 0;
  for (const Array& array : arrays) {
    const int32_t* edges = static_cast<const arrow::BinaryArray&>(*array).raw_value_offsets();
    for (int64_t row = 0, rows = array->length(); row < rows; ++row) {
      longest = std::max(longest, edges[row + 1] - edges[row]);
    }
  }
  return longest;
}

}  // namespace

Summary Summarize(std::span<const Array> arrays, const Type& type) {
  Summary summary;
  for (const Array& array : arrays) summary.nulls += array->null_count();
  switch (type.kind()) {
    case Type::kText:
      summary.longest_text = LongestText(arrays);
      break;
    case Type::kInt16:
      summary.bounds = NumberBounds<int16_t>(arrays);
      break;
    case Type::kInt32:
    case Type::kDate:
      summary.bounds = NumberBounds<int32_t>(arrays);
      break;
    case Type::kInt64:
    case Type::kTime:
    case Type::kTimestamp:
      summary.bounds = NumberBounds<int64_t>(arrays);
      break;
    case Type::kDecimal:
      summary.bounds = NumberBounds<Whole>(arrays);
      break;
    case Type::kFloat32:
      summary.bounds = NumberBounds<float>(arrays);
      break;
    case Type::kFloat64:
      summary.bounds = NumberBounds<double>(arrays);
      break;
    case Type::kBool:
    case Type::kBinary:
    case Type::kJson:
    case Type::kList:
      break;
  }
  return summary;
}

}  // namespace varve::delta
