// One value in an Arrow array of any type.
#pragma once

#include <arrow/array/array_base.h>

#include <optional>
#include <string_view>

#include "base/calendar.h"

namespace varve::formats {

constexpr int64_t kSecondsPerDay = 86'400;
constexpr int64_t kNanosPerSecond = 1'000'000'000;

struct ForeignValue {
  const arrow::Array* array = nullptr;
  int64_t row = 0;

  // Looks through dictionaries, run ends, unions and extension types that mean nothing to varve.
  // Every other function here wants a value that this gave.
  static ForeignValue At(const arrow::Array& array, int64_t row);

  bool is_null() const { return array->IsNull(row); }

  template <class ArrayClass>
  const ArrayClass& In() const {
    return static_cast<const ArrayClass&>(*array);
  }

  template <class T>
  T As() const {
    return array->data()->GetValues<T>(1)[row];
  }
};

// What `type` holds within those same wrappings, except for unions.
const arrow::DataType& Unwrapped(const arrow::DataType& type);

bool IsExtension(const arrow::DataType& type, std::string_view name);
bool IsList(const arrow::DataType& type);

// Of a boolean, an integer other than uint64, or a date, time or duration in its own unit.
int64_t IntegerOf(ForeignValue value);
float FloatOf(ForeignValue value);
std::string_view BytesOf(ForeignValue value);

// Of a timestamp, time, duration or date64.
int64_t TicksPerSecond(const arrow::DataType& type);

// A time or timestamp in microseconds, or a date in days. Nothing if that would lose anything.
std::optional<int64_t> TemporalOf(ForeignValue value);

// The items of a list or map are the rows from `begin` to `end` of `array`.
struct Items {
  const arrow::Array* array;
  int64_t begin;
  int64_t end;
};
Items ItemsOf(ForeignValue value);

}  // namespace varve::formats
