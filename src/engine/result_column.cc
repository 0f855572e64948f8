#include "engine/result_column.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <duckdb/common/types/vector.hpp>
#include <duckdb/common/vector_operations/vector_operations.hpp>

#include "base/calendar.h"
#include "base/error.h"
#include "base/limits.h"
#include "engine/result_json.h"

namespace varve::engine {
namespace {

using duckdb::FlatVector;
using duckdb::hugeint_t;
using duckdb::ListVector;
using duckdb::LogicalType;
using duckdb::LogicalTypeId;

bool IsList(const LogicalType& type) {
  return type.id() == LogicalTypeId::LIST || type.id() == LogicalTypeId::ARRAY;
}

const LogicalType& ItemType(const LogicalType& list) {
  return list.id() == LogicalTypeId::LIST ? duckdb::ListType::GetChildType(list)
                                          : duckdb::ArrayType::GetChildType(list);
}

Type OurType(const LogicalType& type, bool wide, int depth = 0) {
  switch (type.id()) {
    case LogicalTypeId::BOOLEAN:
      return Type::kBool;
    case LogicalTypeId::TINYINT:
    case LogicalTypeId::UTINYINT:
    case LogicalTypeId::SMALLINT:
      return Type::kInt16;
    case LogicalTypeId::USMALLINT:
    case LogicalTypeId::INTEGER:
      return Type::kInt32;
    case LogicalTypeId::UINTEGER:
    case LogicalTypeId::BIGINT:
      return Type::kInt64;
    case LogicalTypeId::UBIGINT:
    case LogicalTypeId::HUGEINT:
    case LogicalTypeId::UHUGEINT:
      return wide ? Type::Decimal(limits::kDecimalDigits, 0) : Type::kInt64;
    case LogicalTypeId::FLOAT:
      return Type::kFloat32;
    case LogicalTypeId::DOUBLE:
      return Type::kFloat64;
    case LogicalTypeId::DECIMAL:
      return Type::Decimal(duckdb::DecimalType::GetWidth(type),
                           duckdb::DecimalType::GetScale(type));
    case LogicalTypeId::DATE:
      return Type::kDate;
    case LogicalTypeId::TIME:
      return Type::kTime;
    case LogicalTypeId::TIMESTAMP_SEC:
    case LogicalTypeId::TIMESTAMP_MS:
    case LogicalTypeId::TIMESTAMP:
    case LogicalTypeId::TIMESTAMP_NS:
    case LogicalTypeId::TIMESTAMP_TZ:
      return Type::kTimestamp;
    case LogicalTypeId::BLOB:
      return Type::kBinary;
    case LogicalTypeId::LIST:
    case LogicalTypeId::ARRAY:
      if (depth == limits::kListDepth) return Type::kJson;
      return Type::List(OurType(ItemType(type), wide, depth + 1));
    default:
      return type.IsNested() || type.IsJSONType() ? Type::kJson : Type::kText;
  }
}

// The DuckDB type that Copier reads `ours` from. Casting to it never loses anything.
LogicalType Carrier(const LogicalType& type, const Type& ours) {
  if (ours.kind() == Type::kList) return LogicalType::LIST(Carrier(ItemType(type), ours.element()));
  if (ours.kind() == Type::kJson) {
    return type.id() == LogicalTypeId::VARIANT ? LogicalType::JSON() : type;
  }
  if (HoldsWideIntegers(type)) return LogicalType::HUGEINT;
  switch (ours.kind()) {
    case Type::kText:
      return LogicalType::VARCHAR;
    case Type::kInt16:
      return LogicalType::SMALLINT;
    case Type::kInt32:
      return LogicalType::INTEGER;
    case Type::kInt64:
      return LogicalType::BIGINT;
    case Type::kDecimal:
      return LogicalType::DECIMAL(limits::kDecimalDigits, ours.scale());
    default:
      const bool coarse =
          type.id() == LogicalTypeId::TIMESTAMP_SEC || type.id() == LogicalTypeId::TIMESTAMP_MS;
      return coarse ? LogicalType::TIMESTAMP : type;
  }
}

// Some rows of a flat vector.
struct Slice {
  duckdb::Vector& vector;
  size_t begin;
  size_t count;
};

// Copies values into Arrow builders, and refuses those that would not stay exact.
class Copier {
 public:
  explicit Copier(std::string_view column) : column_(column) {}

  size_t text_bytes() const { return text_bytes_; }

  void Copy(const Slice& rows, const Type& type, arrow::ArrayBuilder& out) {
    switch (type.kind()) {
      case Type::kBool:
        return Fixed<arrow::BooleanBuilder, bool>(rows, out);
      case Type::kInt16:
        return Fixed<arrow::Int16Builder, int16_t>(rows, out);
      case Type::kInt32:
        return Fixed<arrow::Int32Builder, int32_t>(rows, out);
      case Type::kInt64:
        if (rows.vector.GetType().id() == LogicalTypeId::HUGEINT) {
          return Fixed<arrow::Int64Builder, hugeint_t>(rows, out, [&](auto v) { return Int64(v); });
        }
        return Fixed<arrow::Int64Builder, int64_t>(rows, out);
      case Type::kFloat32:
        return Fixed<arrow::FloatBuilder, float>(rows, out);
      case Type::kFloat64:
        return Fixed<arrow::DoubleBuilder, double>(rows, out);
      case Type::kDecimal:
        return Fixed<arrow::Decimal128Builder, hugeint_t>(rows, out,
                                                          [&](auto v) { return Decimal(v); });
      case Type::kDate:
        return Fixed<arrow::Date32Builder, int32_t>(rows, out, [&](auto v) { return Finite(v); });
      case Type::kTime:
        return Fixed<arrow::Time64Builder, int64_t>(rows, out, [&](auto v) { return Time(v); });
      case Type::kTimestamp: {
        const bool nanos = rows.vector.GetType().id() == LogicalTypeId::TIMESTAMP_NS;
        return Fixed<arrow::TimestampBuilder, int64_t>(
            rows, out, [&](auto v) { return nanos ? Micros(Finite(v)) : Finite(v); });
      }
      case Type::kText:
      case Type::kBinary:
      case Type::kJson:
        return Bytes(rows, type.kind() == Type::kJson, static_cast<arrow::BinaryBuilder&>(out));
      case Type::kList:
        return Lists(rows, type.element(), static_cast<arrow::ListBuilder&>(out));
    }
  }

 private:
  template <class Builder, class Value, class Convert = std::identity>
  void Fixed(const Slice& rows, arrow::ArrayBuilder& out, Convert convert = {}) {
    auto& builder = static_cast<Builder&>(out);
    Check(builder.Reserve(static_cast<int64_t>(rows.count)));
    const auto* values = reinterpret_cast<const Value*>(rows.vector.GetData());
    const duckdb::ValidityMask& valid = FlatVector::Validity(rows.vector);
    for (size_t i = rows.begin; i < rows.begin + rows.count; ++i) {
      if (valid.RowIsValid(i)) {
        builder.UnsafeAppend(convert(values[i]));
      } else {
        builder.UnsafeAppendNull();
      }
    }
  }

  void Bytes(const Slice& rows, bool json, arrow::BinaryBuilder& out) {
    const duckdb::ValidityMask& valid = FlatVector::Validity(rows.vector);
    const bool nested = rows.vector.GetType().IsNested();
    std::string written;
    for (size_t i = rows.begin; i < rows.begin + rows.count; ++i) {
      if (!valid.RowIsValid(i)) {
        Check(out.AppendNull());
        continue;
      }
      std::string_view bytes;
      written.clear();
      if (nested) {
        AppendValueJson(rows.vector.GetValue(i), written);
      } else {
        const auto& text = FlatVector::GetData<duckdb::string_t>(rows.vector)[i];
        bytes = {text.GetData(), text.GetSize()};
        if (json) AppendStrictJson(bytes, written);
      }
      if (json) bytes = written;
      text_bytes_ += bytes.size();
      if (const arrow::Status status = out.Append(bytes); !status.ok()) {
        if (status.IsCapacityError()) Refuse("over 2 GB in a few rows", "Shorten it with left().");
        Check(status);
      }
    }
  }

  void Lists(const Slice& rows, const Type& element, arrow::ListBuilder& out) {
    duckdb::Vector& items = ListVector::GetEntry(rows.vector);
    items.Flatten(ListVector::GetListSize(rows.vector));
    const auto* lists = FlatVector::GetData<duckdb::list_entry_t>(rows.vector);
    for (size_t i = rows.begin; i < rows.begin + rows.count; ++i) {
      const bool valid = !FlatVector::IsNull(rows.vector, i);
      Check(out.Append(valid));
      if (!valid) continue;
      text_bytes_ += lists[i].length * sizeof(int64_t);
      Copy({items, lists[i].offset, lists[i].length}, element, *out.value_builder());
    }
  }

  int64_t Int64(hugeint_t value) const {
    const auto low = static_cast<int64_t>(value.lower);
    if (value.upper != (low < 0 ? -1 : 0)) {
      Refuse(value.ToString() + ", too large for the int64 that its first rows fitted",
             "Cast it: CAST(value AS DECIMAL(38,0)).");
    }
    return low;
  }

  arrow::Decimal128 Decimal(hugeint_t value) const {
    const arrow::Decimal128 decimal(value.upper, value.lower);
    if (value.upper == INT64_MIN || !decimal.FitsInPrecision(limits::kDecimalDigits)) {
      Refuse(value.ToString() + ", which has over 38 digits", kAsText);
    }
    return decimal;
  }

  // DuckDB marks infinity with the type's largest value and its negative.
  template <class Count>
  Count Finite(Count value) const {
    constexpr Count kInfinity = std::numeric_limits<Count>::max();
    if (value == kInfinity || value <= -kInfinity) Refuse("an infinite date or time", kAsText);
    return value;
  }

  int64_t Micros(int64_t nanos) const {
    if (nanos % 1000 != 0) {
      Refuse("a timestamp finer than a microsecond",
             "Keep it with CAST(value AS VARCHAR), or round it with CAST(value AS TIMESTAMP).");
    }
    return nanos / 1000;
  }

  int64_t Time(int64_t micros) const {
    if (micros >= kMicrosPerDay) Refuse("24:00:00, which is no time of day", kAsText);
    return micros;
  }

  [[noreturn]] void Refuse(std::string_view what, std::string_view hint) const {
    throw Refusal("query_failed", fmt::format("The column {} holds {}.", column_, what),
                  std::string(hint));
  }

  static constexpr std::string_view kAsText = "Ask for it as text: CAST(value AS VARCHAR).";

  std::string_view column_;
  size_t text_bytes_ = 0;
};

bool FitsInt64(const duckdb::Value& value) {
  if (value.IsNull()) return true;
  const auto fits = [](const duckdb::Value& item) { return FitsInt64(item); };
  if (value.type().id() == LogicalTypeId::LIST) {
    return std::ranges::all_of(duckdb::ListValue::GetChildren(value), fits);
  }
  if (value.type().id() == LogicalTypeId::ARRAY) {
    return std::ranges::all_of(duckdb::ArrayValue::GetChildren(value), fits);
  }
  if (value.type().id() == LogicalTypeId::UHUGEINT) {
    return duckdb::UhugeIntValue::Get(value) <= INT64_MAX;
  }
  const auto number = value.GetValue<hugeint_t>();
  return number >= INT64_MIN && number <= INT64_MAX;
}

}  // namespace

bool HoldsWideIntegers(const LogicalType& type) {
  if (IsList(type)) return HoldsWideIntegers(ItemType(type));
  return type.id() == LogicalTypeId::UBIGINT || type.id() == LogicalTypeId::HUGEINT ||
         type.id() == LogicalTypeId::UHUGEINT;
}

bool FitsInt64(const duckdb::Vector& vector, size_t rows) {
  if (!HoldsWideIntegers(vector.GetType())) return true;
  for (size_t i = 0; i < rows; ++i) {
    if (!FitsInt64(vector.GetValue(i))) return false;
  }
  return true;
}

ResultColumn::ResultColumn(std::string name, const LogicalType& type, bool wide)
    : name_(std::move(name)),
      type_(OurType(type, wide)),
      builder_(Check(arrow::MakeBuilder(ArrowType(type_)))) {}

ResultColumn::ResultColumn(ResultColumn&&) noexcept = default;
ResultColumn::~ResultColumn() = default;

size_t ResultColumn::Append(duckdb::ClientContext& context, duckdb::Vector& vector, size_t rows) {
  duckdb::Vector carried(Carrier(vector.GetType(), type_), rows);
  if (carried.GetType() == vector.GetType()) {
    carried.Reference(vector);
  } else {
    duckdb::VectorOperations::Cast(context, vector, carried, rows);
  }
  carried.Flatten(rows);
  Copier copier(name_);
  copier.Copy({carried, 0, rows}, type_, *builder_);
  return copier.text_bytes() + rows * sizeof(int64_t);
}

Array ResultColumn::Finish() { return Check(builder_->Finish()); }

}  // namespace varve::engine
