#include "delta/statistics.h"

#include <arrow/array/array_base.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "delta/statistics_json.h"
#include "delta/value.h"

namespace varve::delta {
namespace {

// A decimal this large may have been rounded by a writer that held it in a double.
constexpr Whole kFirstInexactDecimal = 1'000'000'000'000'000;
constexpr Whole kMicrosPerMilli = 1000;
constexpr std::string_view kReplacementCharacter = "\uFFFD";

// All that a column may hold. As it starts, that is anything.
struct Range {
  bool has_null = true;
  bool has_value = true;
  bool has_nan = false;  // Whatever the bounds say.
  std::optional<Value> min;
  std::optional<Value> max;
};

bool HasBounds(const Type& type) {
  return type.kind() != Type::kBinary && type.kind() != Type::kJson && type.kind() != Type::kList;
}

bool IsNan(const Value& value) {
  return std::holds_alternative<double>(value) && std::isnan(std::get<double>(value));
}

std::optional<Value> ReadBound(const Json& json, const Type& type, bool is_ours) {
  const bool is_text = type.kind() == Type::kText;
  if (!HasBounds(type) || (is_text && json.kind() != Json::Kind::kString)) return std::nullopt;
  std::optional<Value> bound = ParseValue(json.text(), *ArrowType(type));
  if (!bound || IsNan(*bound)) return std::nullopt;
  if (type.kind() == Type::kDecimal && !is_ours) {
    const Whole unscaled = std::get<Whole>(*bound);
    if (unscaled >= kFirstInexactDecimal || unscaled <= -kFirstInexactDecimal) return std::nullopt;
  }
  return bound;
}

// Allows for what writers cut off: a timestamp's microseconds, and the end of a long text.
void Widen(const Type& type, Range& range) {
  if (type.kind() == Type::kTimestamp) {
    if (range.min) std::get<Whole>(*range.min) -= kMicrosPerMilli;
    if (range.max) std::get<Whole>(*range.max) += kMicrosPerMilli;
  } else if (type.kind() == Type::kText && range.max) {
    auto& max = std::get<std::string>(*range.max);
    // Older writers end a cut text with this, though some characters sort above it.
    if (max.ends_with(kReplacementCharacter)) max.resize(max.size() - kReplacementCharacter.size());
    max += '\xFF';  // Above every byte of UTF-8.
  }
}

Range RangeOf(const DataFile& file, const Json& statistics, const Column& column) {
  const bool is_ours = !ChecksumOf(file).empty();
  const std::optional<int64_t> rows = ParseInt(statistics["numRecords"].text());
  const std::optional<int64_t> nulls = ParseInt(statistics["nullCount"][column.name].text());
  // Some writers count a list's null and missing items as its nulls.
  const bool counts_rows = is_ours || column.type.kind() != Type::kList;
  Range range{.has_null = rows != 0 && !(counts_rows && nulls == 0),
              .has_value = rows != 0 && !(counts_rows && rows && nulls == rows),
              .min = ReadBound(statistics["minValues"][column.name], column.type, is_ours),
              .max = ReadBound(statistics["maxValues"][column.name], column.type, is_ours)};
  range.has_nan = column.type.is_float() && !(is_ours && range.max);
  Widen(column.type, range);
  return range;
}

std::vector<Range> RangesOf(const DataFile& file, std::span<const Column> columns) {
  const Json statistics = StatisticsOf(file);
  std::vector<Range> ranges;
  for (const Column& column : columns) ranges.push_back(RangeOf(file, statistics, column));
  return ranges;
}

bool IsBelow(const Range& a, const Range& b) { return a.max && b.min && *a.max < *b.min; }

bool Overlap(const Range& a, const Range& b) {
  if (a.has_null && b.has_null) return true;
  if (!a.has_value || !b.has_value) return false;
  return (a.has_nan && b.has_nan) || !(IsBelow(a, b) || IsBelow(b, a));
}

}  // namespace

std::vector<bool> MayShareValues(std::span<const DataFile> files, std::span<const DataFile> others,
                                 std::span<const Column> columns) {
  std::vector<std::vector<Range>> theirs;
  for (const DataFile& other : others) theirs.push_back(RangesOf(other, columns));
  std::vector<bool> may_share;
  for (const DataFile& file : files) {
    const std::vector<Range> ranges = RangesOf(file, columns);
    may_share.push_back(std::ranges::any_of(theirs, [&](const std::vector<Range>& other) {
      return std::ranges::equal(ranges, other, Overlap);
    }));
  }
  return may_share;
}

bool MayHold(const DataFile& file, const Column& column, const arrow::Array& values, int64_t row) {
  const Range range = RangeOf(file, StatisticsOf(file), column);
  if (values.IsNull(row)) return range.has_null;
  if (!range.has_value || !HasBounds(column.type)) return range.has_value;
  const Value value = ValueAt(values, row);
  if (IsNan(value)) return range.has_nan;
  return Overlap(range, {.has_null = false, .min = value, .max = value});
}

bool IsAllNull(const DataFile& file, const Column& column) {
  return !RangeOf(file, StatisticsOf(file), column).has_value;
}

}  // namespace varve::delta
