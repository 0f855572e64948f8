#include "formats/columnar/foreign_text.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/util/base64.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/cells.h"
#include "formats/json_text.h"

namespace varve::formats {
namespace {

using Id = arrow::Type;

std::string SecondsText(int64_t ticks, int64_t per_second) {
  if (per_second == 1) return std::to_string(ticks);
  return fmt::format("{}{}.{:0{}}", ticks < 0 ? "-" : "", std::abs(ticks / per_second),
                     std::abs(ticks % per_second), std::to_string(per_second).size() - 1);
}

void AppendTimeOfDay(int64_t nanos, std::string& out) {
  if (nanos % 1000 == 0) return AppendTime(nanos / 1000, out);
  AppendTime(nanos / kNanosPerSecond * kMicrosPerSecond, out);
  out += fmt::format(".{:09}", nanos % kNanosPerSecond);
}

// A value that is no time at all is shown as its count of seconds.
std::string TemporalText(ForeignValue value) {
  const arrow::DataType& type = *value.array->type();
  const int64_t ticks = IntegerOf(value);
  const int64_t per_second = TicksPerSecond(type);
  const int64_t per_day = per_second * kSecondsPerDay;
  const int64_t days = FloorDivide(ticks, per_day);
  const int64_t nanos = (ticks % per_day + per_day) % per_day * (kNanosPerSecond / per_second);
  const bool has_date = type.id() == Id::TIMESTAMP || type.id() == Id::DATE64;
  if (has_date ? days != static_cast<int32_t>(days) : days != 0) {
    return SecondsText(ticks, per_second);
  }
  std::string text;
  if (has_date) AppendDate(days, text);
  if (type.id() == Id::DATE64 && nanos == 0) return text;
  if (has_date) text += 'T';
  AppendTimeOfDay(nanos, text);
  const auto* timestamp = dynamic_cast<const arrow::TimestampType*>(&type);
  return timestamp != nullptr && !timestamp->timezone().empty() ? text + "Z" : text;
}

std::string IntervalText(ForeignValue value) {
  if (value.array->type_id() == Id::INTERVAL_MONTHS) return fmt::format("P{}M", IntegerOf(value));
  if (value.array->type_id() == Id::INTERVAL_DAY_TIME) {
    const auto span = value.In<arrow::DayTimeIntervalArray>().Value(value.row);
    return fmt::format("P{}DT{}S", span.days, SecondsText(span.milliseconds, 1000));
  }
  const auto span = value.In<arrow::MonthDayNanoIntervalArray>().Value(value.row);
  return fmt::format("P{}M{}DT{}S", span.months, span.days,
                     SecondsText(span.nanoseconds, kNanosPerSecond));
}

// Arrow writes small values with an exponent, which a decimal column would not.
template <class Decimal>
std::string DecimalText(ForeignValue value) {
  const int scale = static_cast<const arrow::DecimalType&>(*value.array->type()).scale();
  std::string digits =
      Decimal(reinterpret_cast<const uint8_t*>(BytesOf(value).data())).ToIntegerString();
  if (scale == 0) return digits;
  if (scale < 0 || scale > arrow::Decimal256Type::kMaxPrecision) {
    return fmt::format("{}e{}", digits, -int64_t{scale});
  }
  const int sign = digits.starts_with('-') ? 1 : 0;
  digits.insert(sign, std::max<int64_t>(0, scale + 1 + sign - std::ssize(digits)), '0');
  return digits.insert(digits.size() - scale, ".");
}

std::string ExtensionText(ForeignValue value) {
  const arrow::DataType& type = *value.array->type();
  if (IsExtension(type, "arrow.bool8")) return IntegerOf(value) != 0 ? "true" : "false";
  if (IsExtension(type, "arrow.json")) return std::string(BytesOf(value));
  std::string uuid;
  for (const char byte : BytesOf(value)) uuid += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, "-");
  return uuid;
}

void AppendObject(std::vector<std::pair<std::string, ForeignValue>> members, std::string& out) {
  std::ranges::stable_sort(members, {}, &std::pair<std::string, ForeignValue>::first);
  out += '{';
  const size_t start = out.size();
  for (const auto& [key, value] : members) {
    if (out.size() > start) out += ',';
    AppendJsonString(key, out);
    out += ':';
    AppendJsonOf(value, out);
  }
  out += '}';
}

std::vector<std::pair<std::string, ForeignValue>> MembersOf(ForeignValue value) {
  std::vector<std::pair<std::string, ForeignValue>> members;
  if (value.array->type_id() == Id::STRUCT) {
    for (int i = 0; i < value.array->num_fields(); ++i) {
      const arrow::Array& field = *value.In<arrow::StructArray>().field(i);
      members.emplace_back(value.array->type()->field(i)->name(),
                           ForeignValue::At(field, value.row));
    }
    return members;
  }
  const Items items = ItemsOf(value);
  const auto& entries = static_cast<const arrow::StructArray&>(*items.array);
  for (int64_t row = items.begin; row < items.end; ++row) {
    members.emplace_back(TextOf(ForeignValue::At(*entries.field(0), row)),
                         ForeignValue::At(*entries.field(1), row));
  }
  return members;
}

}  // namespace

std::string TextOf(ForeignValue value) {
  if (value.is_null()) return "";
  const Id::type id = value.array->type_id();
  std::string text;
  if (arrow::is_nested(id)) {
    AppendJsonOf(value, text);
    return text;
  }
  if (arrow::is_string(id) || id == Id::STRING_VIEW) return std::string(BytesOf(value));
  if (arrow::is_interval(id)) return IntervalText(value);
  switch (id) {
    case Id::BOOL:
      return CellText(*value.array, value.row, Type::kBool);
    case Id::DATE32:
      return CellText(*value.array, value.row, Type::kDate);
    case Id::DOUBLE:
      return CellText(*value.array, value.row, Type::kFloat64);
    case Id::HALF_FLOAT:
    case Id::FLOAT: {
      const float number = FloatOf(value);
      return CellText(arrow::FloatArray(1, arrow::Buffer::Wrap(&number, 1)), 0, Type::kFloat32);
    }
    case Id::UINT64:
      return std::to_string(value.As<uint64_t>());
    case Id::DECIMAL32:
      return DecimalText<arrow::Decimal32>(value);
    case Id::DECIMAL64:
      return DecimalText<arrow::Decimal64>(value);
    case Id::DECIMAL128:
      return DecimalText<arrow::Decimal128>(value);
    case Id::DECIMAL256:
      return DecimalText<arrow::Decimal256>(value);
    case Id::DURATION:
      return SecondsText(IntegerOf(value), TicksPerSecond(*value.array->type()));
    case Id::EXTENSION:
      return ExtensionText(value);
    default:
      if (arrow::is_integer(id)) return std::to_string(IntegerOf(value));
      if (arrow::is_temporal(id)) return TemporalText(value);
      return arrow::util::base64_encode(BytesOf(value));
  }
}

void AppendJsonOf(ForeignValue value, std::string& out) {
  const arrow::DataType& type = *value.array->type();
  if (value.is_null()) {
    out += "null";
  } else if (type.id() == Id::STRUCT || type.id() == Id::MAP) {
    AppendObject(MembersOf(value), out);
  } else if (IsList(type)) {
    const Items items = ItemsOf(value);
    out += '[';
    for (int64_t row = items.begin; row < items.end; ++row) {
      if (row > items.begin) out += ',';
      AppendJsonOf(ForeignValue::At(*items.array, row), out);
    }
    out += ']';
  } else if (IsExtension(type, "arrow.json")) {
    out += CanonicalJson(BytesOf(value)).value_or("null");
  } else {
    const std::string text = TextOf(value);
    const bool is_number =
        arrow::is_numeric(type.id()) || arrow::is_decimal(type.id()) || type.id() == Id::DURATION;
    const bool is_bool = type.id() == Id::BOOL || IsExtension(type, "arrow.bool8");
    if (is_bool || (is_number && text != "NaN" && !text.ends_with("Infinity"))) {
      out += text;
    } else {
      AppendJsonString(text, out);
    }
  }
}

}  // namespace varve::formats
