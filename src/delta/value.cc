#include "delta/value.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>

#include <charconv>
#include <cstring>

#include "base/calendar.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"

namespace varve::delta {
namespace {

template <class Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

template <class Number>
std::optional<Value> ParseAs(std::string_view text) {
  using Held = std::conditional_t<std::is_integral_v<Number>, Whole, double>;
  return ParseNumber<Number>(text).transform([](Number n) { return Value(static_cast<Held>(n)); });
}

std::optional<Value> ParseDecimal(std::string_view text, const arrow::DecimalType& type) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  int64_t zeros = type.scale();  // To append to the digits, or if negative to take off them.
  if (const size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const auto exponent = ParseNumber<int>(text.substr(e + (text.substr(e + 1, 1) == "+" ? 2 : 1)));
    if (!exponent) return std::nullopt;
    zeros += *exponent;
    text = text.substr(0, e);
  }
  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    zeros -= static_cast<int64_t>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return Whole{0};
  for (; digits.ends_with('0'); ++zeros) digits.pop_back();
  if (zeros < 0 || std::ssize(digits) + zeros > type.precision()) return std::nullopt;
  Whole unscaled = 0;
  for (const char digit : digits.append(zeros, '0')) unscaled = unscaled * 10 + (digit - '0');
  return negative ? -unscaled : unscaled;
}

// The moment as a count of `unit` microseconds.
std::optional<Value> ParseMoment(std::string_view text, int64_t unit) {
  try {
    const int64_t micros = Instant::Parse(text).micros;
    if (micros % unit != 0) return std::nullopt;
    return Whole{micros / unit};
  } catch (const Error&) {
    return std::nullopt;
  }
}

template <class T>
T Load(const arrow::Array& array, int64_t row) {
  T value{};
  std::memcpy(&value, array.data()->buffers[1]->data() + (array.offset() + row) * sizeof(T),
              sizeof(T));
  return value;
}

std::shared_ptr<arrow::Scalar> ScalarOf(const Value& value,
                                        const std::shared_ptr<arrow::DataType>& type) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return Check(arrow::MakeScalar(type, arrow::Buffer::FromString(*text)));
  }
  if (const auto* number = std::get_if<double>(&value)) {
    return Check(arrow::MakeScalar(type, *number));
  }
  const Whole whole = std::get<Whole>(value);
  if (type->id() != arrow::Type::DECIMAL128) {
    return Check(arrow::MakeScalar(type, static_cast<int64_t>(whole)));
  }
  return std::make_shared<arrow::Decimal128Scalar>(
      arrow::Decimal128(static_cast<int64_t>(whole >> 64U), static_cast<uint64_t>(whole)), type);
}

}  // namespace

std::optional<Value> ParseValue(std::string_view text, const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return std::string(text);
    case arrow::Type::BOOL:
      if (EqualIgnoringCase(text, "true")) return Whole{1};
      if (EqualIgnoringCase(text, "false")) return Whole{0};
      return std::nullopt;
    case arrow::Type::INT8:
      return ParseAs<int8_t>(text);
    case arrow::Type::INT16:
      return ParseAs<int16_t>(text);
    case arrow::Type::INT32:
      return ParseAs<int32_t>(text);
    case arrow::Type::INT64:
    case arrow::Type::TIME64:
      return ParseAs<int64_t>(text);
    case arrow::Type::FLOAT:
      return ParseAs<float>(text);
    case arrow::Type::DOUBLE:
      return ParseAs<double>(text);
    case arrow::Type::DECIMAL128:
      return ParseDecimal(text, static_cast<const arrow::DecimalType&>(type));
    case arrow::Type::DATE32:
      return ParseMoment(text, kMicrosPerDay);
    case arrow::Type::TIMESTAMP:
      return ParseMoment(text, 1);
    default:
      return std::nullopt;
  }
}

Value ValueAt(const arrow::Array& array, int64_t row) {
  switch (array.type_id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return static_cast<const arrow::BinaryArray&>(array).GetString(row);
    case arrow::Type::BOOL:
      return Whole{static_cast<const arrow::BooleanArray&>(array).Value(row) ? 1 : 0};
    case arrow::Type::FLOAT:
      return double{Load<float>(array, row)};
    case arrow::Type::DOUBLE:
      return Load<double>(array, row);
    case arrow::Type::INT8:
      return Whole{Load<int8_t>(array, row)};
    case arrow::Type::INT16:
      return Whole{Load<int16_t>(array, row)};
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return Whole{Load<int32_t>(array, row)};
    case arrow::Type::DECIMAL128:
      return Load<Whole>(array, row);
    default:
      Invariant(array.type()->byte_width() == sizeof(int64_t), "a value has a primitive type");
      return Whole{Load<int64_t>(array, row)};
  }
}

Array Repeat(const Value& value, const std::shared_ptr<arrow::DataType>& type, int64_t rows) {
  return Check(arrow::MakeArrayFromScalar(*ScalarOf(value, type), rows));
}

}  // namespace varve::delta
