#include "formats/columnar/foreign_value.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/array_run_end.h>
#include <arrow/extension_type.h>
#include <arrow/util/float16.h>
#include <arrow/util/ree_util.h>

#include <array>

namespace varve::formats {
namespace {

using Id = arrow::Type;

bool IsMeaningfulExtension(const arrow::DataType& type) {
  return IsExtension(type, "arrow.json") || IsExtension(type, "arrow.uuid") ||
         IsExtension(type, "arrow.bool8");
}

template <class ListClass>
Items ItemsIn(ForeignValue value) {
  const auto& lists = value.In<ListClass>();
  const int64_t begin = lists.value_offset(value.row);
  return {lists.values().get(), begin, begin + lists.value_length(value.row)};
}

}  // namespace

ForeignValue ForeignValue::At(const arrow::Array& array, int64_t row) {
  switch (array.type_id()) {
    case Id::DICTIONARY: {
      if (array.IsNull(row)) break;
      const auto& encoded = static_cast<const arrow::DictionaryArray&>(array);
      return At(*encoded.dictionary(), encoded.GetValueIndex(row));
    }
    case Id::RUN_END_ENCODED: {
      const arrow::ArraySpan span(*array.data());
      return At(*static_cast<const arrow::RunEndEncodedArray&>(array).values(),
                arrow::ree_util::FindPhysicalIndex(span, row, span.offset));
    }
    case Id::SPARSE_UNION: {
      const auto& choices = static_cast<const arrow::SparseUnionArray&>(array);
      return At(*choices.field(choices.child_id(row)), row);
    }
    case Id::DENSE_UNION: {
      const auto& choices = static_cast<const arrow::DenseUnionArray&>(array);
      return At(*choices.field(choices.child_id(row)), choices.value_offset(row));
    }
    case Id::EXTENSION:
      if (IsMeaningfulExtension(*array.type())) break;
      return At(*static_cast<const arrow::ExtensionArray&>(array).storage(), row);
    default:
      break;
  }
  return {&array, row};
}

const arrow::DataType& Unwrapped(const arrow::DataType& type) {
  if (type.id() == Id::DICTIONARY) {
    return Unwrapped(*static_cast<const arrow::DictionaryType&>(type).value_type());
  }
  if (type.id() == Id::RUN_END_ENCODED) return Unwrapped(*type.field(1)->type());
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a type outlives its arrays' use.
  if (type.id() != Id::EXTENSION || IsMeaningfulExtension(type)) return type;
  return Unwrapped(*static_cast<const arrow::ExtensionType&>(type).storage_type());
}

bool IsExtension(const arrow::DataType& type, std::string_view name) {
  return type.id() == Id::EXTENSION &&
         static_cast<const arrow::ExtensionType&>(type).extension_name() == name;
}

bool IsList(const arrow::DataType& type) {
  return type.id() != Id::MAP && (arrow::is_list_like(type.id()) || arrow::is_list_view(type.id()));
}

int64_t IntegerOf(ForeignValue value) {
  switch (value.array->type_id()) {
    case Id::BOOL:
      return value.In<arrow::BooleanArray>().Value(value.row) ? 1 : 0;
    case Id::INT8:
    case Id::EXTENSION:
      return value.As<int8_t>();
    case Id::UINT8:
      return value.As<uint8_t>();
    case Id::INT16:
      return value.As<int16_t>();
    case Id::UINT16:
      return value.As<uint16_t>();
    case Id::UINT32:
      return value.As<uint32_t>();
    case Id::INT32:
    case Id::DATE32:
    case Id::TIME32:
    case Id::INTERVAL_MONTHS:
      return value.As<int32_t>();
    default:
      return value.As<int64_t>();
  }
}

float FloatOf(ForeignValue value) {
  if (value.array->type_id() == Id::FLOAT) return value.As<float>();
  return arrow::util::Float16::FromBits(value.As<uint16_t>()).ToFloat();
}

std::string_view BytesOf(ForeignValue value) {
  switch (value.array->type_id()) {
    case Id::STRING:
    case Id::BINARY:
      return value.In<arrow::BinaryArray>().GetView(value.row);
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      return value.In<arrow::LargeBinaryArray>().GetView(value.row);
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      return value.In<arrow::BinaryViewArray>().GetView(value.row);
    case Id::EXTENSION:
      return BytesOf({value.In<arrow::ExtensionArray>().storage().get(), value.row});
    default:
      return value.In<arrow::FixedSizeBinaryArray>().GetView(value.row);
  }
}

int64_t TicksPerSecond(const arrow::DataType& type) {
  constexpr std::array<int64_t, 4> kByUnit = {1, 1000, kMicrosPerSecond, kNanosPerSecond};
  switch (type.id()) {
    case Id::TIMESTAMP:
      return kByUnit[static_cast<const arrow::TimestampType&>(type).unit()];
    case Id::DURATION:
      return kByUnit[static_cast<const arrow::DurationType&>(type).unit()];
    case Id::DATE64:
      return 1000;
    default:
      return kByUnit[static_cast<const arrow::TimeType&>(type).unit()];
  }
}

std::optional<int64_t> TemporalOf(ForeignValue value) {
  const Id::type id = value.array->type_id();
  const int64_t ticks = IntegerOf(value);
  if (id == Id::DATE32) return ticks;
  const int64_t per_second = TicksPerSecond(*value.array->type());
  const int64_t per_day = per_second * kSecondsPerDay;
  if (id == Id::DATE64) {
    const int64_t days = ticks / per_day;
    if (ticks % per_day != 0 || days != static_cast<int32_t>(days)) return std::nullopt;
    return days;
  }
  if (id != Id::TIMESTAMP && (ticks < 0 || ticks >= per_day)) return std::nullopt;
  if (per_second == kNanosPerSecond) {
    return ticks % 1000 == 0 ? std::optional(ticks / 1000) : std::nullopt;
  }
  int64_t micros = 0;
  if (__builtin_mul_overflow(ticks, kMicrosPerSecond / per_second, &micros)) return std::nullopt;
  return micros;
}

Items ItemsOf(ForeignValue value) {
  switch (value.array->type_id()) {
    case Id::LARGE_LIST:
      return ItemsIn<arrow::LargeListArray>(value);
    case Id::FIXED_SIZE_LIST:
      return ItemsIn<arrow::FixedSizeListArray>(value);
    case Id::LIST_VIEW:
      return ItemsIn<arrow::ListViewArray>(value);
    case Id::LARGE_LIST_VIEW:
      return ItemsIn<arrow::LargeListViewArray>(value);
    default:
      return ItemsIn<arrow::ListArray>(value);
  }
}

}  // namespace varve::formats
