#include "base/cells.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/base64.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/calendar.h"

namespace varve {
namespace {

constexpr int64_t kLargestExactJsonInteger = int64_t{1} << 53U;

template <class T>
T ValueAt(const arrow::Array& array, int64_t row) {
  return array.data()->GetValues<T>(1)[row];
}

std::string_view BytesAt(const arrow::Array& array, int64_t row) {
  return static_cast<const arrow::BinaryArray&>(array).GetView(row);
}

template <class... Format>
void AppendNumber(std::string& out, auto value, Format... format) {
  std::array<char, 48> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value, format...).ptr);
}

void AppendFloat(std::floating_point auto value, std::string& out) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : (value < 0 ? "-Infinity" : "Infinity");
  } else if (value != 0 && (std::abs(value) < 1e-5 || std::abs(value) >= 1e15)) {
    AppendNumber(out, value, std::chars_format::scientific);
  } else {
    AppendNumber(out, value, std::chars_format::fixed);
    if (std::trunc(value) == value) out += ".0";
  }
}

void AppendDecimal(std::string_view bytes, int scale, std::string& out) {
  __int128_t value = 0;
  std::memcpy(&value, bytes.data(), sizeof(value));
  __uint128_t rest = value < 0 ? -static_cast<__uint128_t>(value) : value;
  if (value < 0) out += '-';
  const auto first = std::ssize(out);
  for (int place = 0; rest > 0 || place <= scale; ++place, rest /= 10) {
    if (place == scale && scale > 0) out += '.';
    out += static_cast<char>('0' + static_cast<int>(rest % 10));
  }
  std::reverse(out.begin() + first, out.end());
}

void AppendList(const arrow::Array& array, int64_t row, const Type& type, std::string& out) {
  const auto& lists = static_cast<const arrow::ListArray&>(array);
  out += '[';
  for (int64_t item = lists.value_offset(row); item < lists.value_offset(row + 1); ++item) {
    if (item > lists.value_offset(row)) out += ',';
    AppendCellJson(*lists.values(), item, type.element(), out);
  }
  out += ']';
}

bool NeedsJsonQuotes(const arrow::Array& array, int64_t row, const Type& type) {
  switch (type.kind()) {
    case Type::kInt64:
      return ValueAt<int64_t>(array, row) > kLargestExactJsonInteger ||
             ValueAt<int64_t>(array, row) < -kLargestExactJsonInteger;
    case Type::kFloat32:
      return !std::isfinite(ValueAt<float>(array, row));
    case Type::kFloat64:
      return !std::isfinite(ValueAt<double>(array, row));
    case Type::kInt16:
    case Type::kInt32:
    case Type::kBool:
    case Type::kList:
    case Type::kJson:
      return false;
    default:
      return true;
  }
}

}  // namespace

void AppendCellText(const arrow::Array& array, int64_t row, const Type& type, std::string& out) {
  if (array.IsNull(row)) return;
  switch (type.kind()) {
    case Type::kText:
    case Type::kJson:
      out += BytesAt(array, row);
      return;
    case Type::kBinary:
      out += arrow::util::base64_encode(BytesAt(array, row));
      return;
    case Type::kBool:
      out += static_cast<const arrow::BooleanArray&>(array).Value(row) ? "true" : "false";
      return;
    case Type::kInt16:
      return AppendNumber(out, ValueAt<int16_t>(array, row));
    case Type::kInt32:
      return AppendNumber(out, ValueAt<int32_t>(array, row));
    case Type::kInt64:
      return AppendNumber(out, ValueAt<int64_t>(array, row));
    case Type::kFloat32:
      return AppendFloat(ValueAt<float>(array, row), out);
    case Type::kFloat64:
      return AppendFloat(ValueAt<double>(array, row), out);
    case Type::kDecimal:
      return AppendDecimal(static_cast<const arrow::FixedSizeBinaryArray&>(array).GetView(row),
                           type.scale(), out);
    case Type::kDate:
      return AppendDate(ValueAt<int32_t>(array, row), out);
    case Type::kTime:
      return AppendTime(ValueAt<int64_t>(array, row), out);
    case Type::kTimestamp:
      return AppendTimestamp(ValueAt<int64_t>(array, row), out);
    case Type::kList:
      return AppendList(array, row, type, out);
  }
}

std::string CellText(const arrow::Array& array, int64_t row, const Type& type) {
  std::string text;
  AppendCellText(array, row, type, text);
  return text;
}

void AppendCellJson(const arrow::Array& array, int64_t row, const Type& type, std::string& out) {
  if (array.IsNull(row)) {
    out += "null";
  } else if (type.kind() == Type::kText) {
    AppendJsonString(BytesAt(array, row), out);
  } else {
    const std::string_view quote = NeedsJsonQuotes(array, row, type) ? "\"" : "";
    out += quote;
    AppendCellText(array, row, type, out);
    out += quote;
  }
}

Json CellJson(const arrow::Array& array, int64_t row, const Type& type) {
  if (type == Type::kText && array.IsValid(row)) return BytesAt(array, row);
  std::string text;
  AppendCellJson(array, row, type, text);
  return Json::Parse(text, "A json value");
}

}  // namespace varve
