#include "formats/columnar/plain_array.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/array/util.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/limits.h"
#include "base/text.h"
#include "formats/columnar/foreign_text.h"
#include "formats/json_text.h"

namespace varve::formats {
namespace {

using Id = arrow::Type;

constexpr int kInt64Digits = 19;

Type DecimalType(const arrow::DecimalType& type) {
  const int precision = std::max(type.precision(), type.scale());
  if (type.scale() < 0 || precision > limits::kDecimalDigits) return Type::kText;
  return Type::Decimal(precision, type.scale());
}

Type ListType(const arrow::DataType& type) {
  int depth = 0;
  for (const auto* list = &type; IsList(*list); list = &Unwrapped(*list->field(0)->type())) ++depth;
  if (depth > limits::kListDepth) return Type::kJson;
  return Type::List(PlainType(*type.field(0)->type()));
}

// Of a decimal of any width, whose digits are known to fit.
arrow::Decimal128 UnscaledOf(ForeignValue value) {
  switch (value.array->type_id()) {
    case Id::UINT64:
      return {0, value.As<uint64_t>()};
    case Id::DECIMAL32:
      return value.As<int32_t>();
    case Id::DECIMAL64:
    case Id::DURATION:
      return value.As<int64_t>();
    default:
      return arrow::Decimal128(reinterpret_cast<const uint8_t*>(BytesOf(value).data()));
  }
}

bool FitsItsPrecision(ForeignValue value) {
  const int precision = static_cast<const arrow::DecimalType&>(*value.array->type()).precision();
  if (value.array->type_id() != Id::DECIMAL256) return UnscaledOf(value).FitsInPrecision(precision);
  const arrow::Decimal256 wide(reinterpret_cast<const uint8_t*>(BytesOf(value).data()));
  return wide.FitsInPrecision(precision);
}

bool HasBytes(Id::type id) {
  return arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
         id == Id::FIXED_SIZE_BINARY || id == Id::EXTENSION;
}

const char* LossInNested(ForeignValue value, bool as_json);

// Why the value cannot be kept, or null. As JSON, a time keeps all of its digits.
const char* LossIn(ForeignValue value, bool as_json) {
  if (value.is_null()) return nullptr;
  const arrow::DataType& type = *value.array->type();
  const Id::type id = type.id();
  if (arrow::is_nested(id)) return LossInNested(value, as_json);
  if (arrow::is_decimal(id) && !FitsItsPrecision(value)) return "has more digits than its type";
  if (arrow::is_temporal(id) && !as_json && !TemporalOf(value)) {
    if (TicksPerSecond(type) == kNanosPerSecond && IntegerOf(value) % 1000 != 0) {
      return "has nanoseconds; the column keeps microseconds";
    }
    return id == Id::DATE64 ? "is not a whole day" : "is out of range";
  }
  if (!HasBytes(id) || IsExtension(type, "arrow.bool8")) return nullptr;
  const std::string_view bytes = BytesOf(value);
  if (bytes.size() > limits::kCellBytes) return "is larger than a cell may be";
  if ((arrow::is_string(id) || id == Id::STRING_VIEW) && !IsUtf8(bytes)) return "is not UTF-8";
  if (IsExtension(type, "arrow.json") && !CanonicalJson(bytes)) return "is not valid JSON";
  return nullptr;
}

const char* LossInNested(ForeignValue value, bool as_json) {
  if (value.array->type_id() == Id::STRUCT) {
    for (int i = 0; i < value.array->num_fields(); ++i) {
      const arrow::Array& field = *value.In<arrow::StructArray>().field(i);
      if (const char* loss = LossIn(ForeignValue::At(field, value.row), true)) return loss;
    }
    return nullptr;
  }
  const Items items = ItemsOf(value);
  if (std::cmp_greater(items.end - items.begin, limits::kCellBytes)) {
    return "is larger than a cell may be";
  }
  for (int64_t row = items.begin; row < items.end; ++row) {
    if (const char* loss = LossIn(ForeignValue::At(*items.array, row), as_json)) return loss;
  }
  return nullptr;
}

template <class Builder>
void AppendTo(arrow::ArrayBuilder& builder, const auto& value) {
  Check(static_cast<Builder&>(builder).Append(value));
}

void Append(ForeignValue value, const Type& type, arrow::ArrayBuilder& builder) {
  if (value.is_null()) return Check(builder.AppendNull());
  switch (type.kind()) {
    case Type::kText:
      if (value.array->type_id() != Id::EXTENSION && HasBytes(value.array->type_id())) {
        return AppendTo<arrow::BinaryBuilder>(builder, BytesOf(value));
      }
      return AppendTo<arrow::BinaryBuilder>(builder, TextOf(value));
    case Type::kBinary:
      return AppendTo<arrow::BinaryBuilder>(builder, BytesOf(value));
    case Type::kJson: {
      std::string json;
      AppendJsonOf(value, json);
      return AppendTo<arrow::BinaryBuilder>(builder, std::string_view(json));
    }
    case Type::kBool:
      return AppendTo<arrow::BooleanBuilder>(builder, IntegerOf(value) != 0);
    case Type::kInt16:
      return AppendTo<arrow::Int16Builder>(builder, static_cast<int16_t>(IntegerOf(value)));
    case Type::kInt32:
      return AppendTo<arrow::Int32Builder>(builder, static_cast<int32_t>(IntegerOf(value)));
    case Type::kInt64:
      return AppendTo<arrow::Int64Builder>(builder, IntegerOf(value));
    case Type::kFloat32:
      return AppendTo<arrow::FloatBuilder>(builder, FloatOf(value));
    case Type::kFloat64:
      return AppendTo<arrow::DoubleBuilder>(builder, value.As<double>());
    case Type::kDecimal:
      return AppendTo<arrow::Decimal128Builder>(builder, UnscaledOf(value));
    case Type::kDate:
      return AppendTo<arrow::Date32Builder>(builder, static_cast<int32_t>(*TemporalOf(value)));
    case Type::kTime:
      return AppendTo<arrow::Time64Builder>(builder, *TemporalOf(value));
    case Type::kTimestamp:
      return AppendTo<arrow::TimestampBuilder>(builder, *TemporalOf(value));
    case Type::kList: {
      auto& lists = static_cast<arrow::ListBuilder&>(builder);
      Check(lists.Append());
      const Items items = ItemsOf(value);
      for (int64_t row = items.begin; row < items.end; ++row) {
        Append(ForeignValue::At(*items.array, row), type.element(), *lists.value_builder());
      }
    }
  }
}

bool IsLaidOutAlike(const arrow::DataType& from, const arrow::DataType& to) {
  if (from.id() != to.id() || from.id() == Id::LIST) return false;
  return !arrow::is_temporal(from.id()) || from.id() == Id::DATE32 ||
         TicksPerSecond(from) == kMicrosPerSecond;
}

// Text of any layout as ours, checked in one piece. Null if any value may be lost.
template <class Texts>
Array SoundText(const Texts& texts) {
  const int64_t rows = texts.length();
  int64_t total = 0;
  for (int64_t row = 0; row < rows; ++row) {
    const std::string_view text = texts.IsNull(row) ? std::string_view() : texts.GetView(row);
    // Only the middle of a character could be valid in the whole and not by itself.
    if (text.size() > limits::kCellBytes || (!text.empty() && (text.front() & 0xC0) == 0x80))
      return nullptr;
    total += std::ssize(text);
  }
  if (total >= INT32_MAX) return nullptr;
  arrow::StringBuilder builder;
  Check(builder.Reserve(rows));
  Check(builder.ReserveData(total));
  for (int64_t row = 0; row < rows; ++row) {
    if (texts.IsNull(row)) {
      builder.UnsafeAppendNull();
    } else {
      builder.UnsafeAppend(texts.GetView(row));
    }
  }
  const bool is_sound =
      IsUtf8({reinterpret_cast<const char*>(builder.value_data()), static_cast<size_t>(total)});
  return is_sound ? Check(builder.Finish()) : nullptr;
}

Array SoundText(const Array& values) {
  switch (values->type_id()) {
    case Id::STRING:
      return SoundText(static_cast<const arrow::StringArray&>(*values));
    case Id::LARGE_STRING:
      return SoundText(static_cast<const arrow::LargeStringArray&>(*values));
    case Id::STRING_VIEW:
      return SoundText(static_cast<const arrow::StringViewArray&>(*values));
    default:
      return nullptr;
  }
}

bool CanLose(const arrow::DataType& type) {
  if (type.id() == Id::TIMESTAMP) return TicksPerSecond(type) != kMicrosPerSecond;
  return !arrow::is_numeric(type.id()) && type.id() != Id::BOOL && type.id() != Id::DATE32;
}

}  // namespace

Type PlainType(const arrow::DataType& type) {
  const arrow::DataType& bare = Unwrapped(type);
  if (IsList(bare)) return ListType(bare);
  if (arrow::is_nested(bare.id()) || IsExtension(bare, "arrow.json")) return Type::kJson;
  if (bare.id() == Id::BOOL || IsExtension(bare, "arrow.bool8")) return Type::kBool;
  if (arrow::is_decimal(bare.id())) {
    return DecimalType(static_cast<const arrow::DecimalType&>(bare));
  }
  switch (bare.id()) {
    case Id::INT8:
    case Id::UINT8:
    case Id::INT16:
      return Type::kInt16;
    case Id::UINT16:
    case Id::INT32:
      return Type::kInt32;
    case Id::UINT32:
    case Id::INT64:
      return Type::kInt64;
    case Id::UINT64:
      return Type::Decimal(kInt64Digits + 1, 0);
    case Id::DURATION:  // In seconds. Each unit is a thousandth of the one before.
      return Type::Decimal(kInt64Digits, 3 * static_cast<const arrow::DurationType&>(bare).unit());
    case Id::HALF_FLOAT:
    case Id::FLOAT:
      return Type::kFloat32;
    case Id::DOUBLE:
      return Type::kFloat64;
    case Id::DATE32:
    case Id::DATE64:
      return Type::kDate;
    case Id::TIME32:
    case Id::TIME64:
      return Type::kTime;
    case Id::TIMESTAMP:
      return Type::kTimestamp;
    case Id::BINARY:
    case Id::LARGE_BINARY:
    case Id::BINARY_VIEW:
    case Id::FIXED_SIZE_BINARY:
      return Type::kBinary;
    default:
      return Type::kText;
  }
}

bool IsZoneless(const arrow::DataType& type) {
  const arrow::DataType& bare = Unwrapped(type);
  if (IsList(bare)) return IsZoneless(*bare.field(0)->type());
  return bare.id() == Id::TIMESTAMP &&
         static_cast<const arrow::TimestampType&>(bare).timezone().empty();
}

Converted ToPlain(const Array& values, std::span<const Array> parents) {
  const Type type = PlainType(*values->type());
  const auto has_no_parent = [&](int64_t row) {
    return std::ranges::any_of(parents, [&](const Array& parent) { return parent->IsNull(row); });
  };
  Converted plain{.values = parents.empty() ? SoundText(values) : nullptr};
  if (plain.values) return plain;
  const int64_t rows_to_check = CanLose(*values->type()) ? values->length() : 0;
  for (int64_t row = 0; row < rows_to_check; ++row) {
    if (has_no_parent(row)) continue;
    const ForeignValue value = ForeignValue::At(*values, row);
    if (const char* loss = LossIn(value, type == Type::kJson)) {
      plain.faults.push_back({.row = static_cast<uint32_t>(row),
                              .value = RepairUtf8(TextOf(value)),
                              .rule = "type",
                              .detail = loss});
    }
  }
  const std::shared_ptr<arrow::DataType> target = ArrowType(type);
  if (plain.faults.empty() && IsLaidOutAlike(*values->type(), *target) &&
      std::ranges::all_of(parents, [](const Array& parent) { return parent->null_count() == 0; })) {
    const std::shared_ptr<arrow::ArrayData> data = values->data()->Copy();
    data->type = target;
    plain.values = arrow::MakeArray(data);
    return plain;
  }
  const std::unique_ptr<arrow::ArrayBuilder> builder = Check(arrow::MakeBuilder(target));
  Check(builder->Reserve(values->length()));
  auto fault = plain.faults.begin();
  for (int64_t row = 0; row < values->length(); ++row) {
    const bool lost = fault != plain.faults.end() && fault->row == row;
    if (lost) ++fault;
    if (lost || has_no_parent(row)) {
      Check(builder->AppendNull());
    } else {
      Append(ForeignValue::At(*values, row), type, *builder);
    }
  }
  plain.values = Check(builder->Finish());
  return plain;
}

}  // namespace varve::formats
