#include "delta/statistics_json.h"

#include <arrow/type_fwd.h>

#include "base/calendar.h"
#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"

namespace varve::delta {
namespace {

constexpr size_t kTextBoundBytes = 64;
constexpr std::string_view kLastAscii = "\x7F";
constexpr std::string_view kLastCharacter = "\U0010FFFF";

// 0001-01-01 and 9999-12-31. A bound beyond them stops Python's readers from opening the table.
constexpr int64_t kFirstDay = -719'162;
constexpr int64_t kLastDay = 2'932'896;

enum class End { kMin, kMax };

Json TextBound(std::string_view text, End end) {
  if (text.size() <= kTextBoundBytes) return IsUtf8(text) ? Json(text) : Json();
  size_t cut = kTextBoundBytes;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  std::string bound(text.substr(0, cut));
  if (!IsUtf8(bound)) return {};
  if (end == End::kMin) return bound;
  for (const std::string_view above : {kLastAscii, kLastCharacter}) {
    if (text.substr(cut) < above) return bound.append(above);
  }
  return {};
}

// In milliseconds, as readers expect. Not all of them allow for a maximum that was rounded down,
// so it is rounded up.
Json TimestampBound(Whole micros, End end) {
  // Readers add to the maximum, so it keeps clear of the last day.
  if (micros < kFirstDay * kMicrosPerDay || micros >= kLastDay * kMicrosPerDay) return {};
  const int64_t millis =
      FloorDivide(static_cast<int64_t>(micros) + (end == End::kMax ? 999 : 0), 1000);
  std::string text;
  AppendTimestamp(millis * 1000, text);
  if (millis % 1000 == 0) text.insert(text.size() - 1, ".000");
  return text;
}

std::string Spell(const Value& value, const Type& type) {
  return CellText(*Repeat(value, ArrowType(type), 1), 0, type);
}

Json BoundJson(const Value& value, const Type& type, End end) {
  switch (type.kind()) {
    case Type::kText:
      return TextBound(std::get<std::string>(value), end);
    case Type::kTimestamp:
      return TimestampBound(std::get<Whole>(value), end);
    case Type::kDate: {
      const Whole day = std::get<Whole>(value);
      return day < kFirstDay || day > kLastDay ? Json() : Json(Spell(value, type));
    }
    case Type::kFloat32:  // With a double's digits, it is right whichever it is parsed as.
      return Json::Number(Spell(value, Type::kFloat64));
    case Type::kTime:
      return Json::Number(Spell(value, Type::kInt64));
    default:
      return Json::Number(Spell(value, type));
  }
}

}  // namespace

std::string_view ChecksumOf(const DataFile& file) {
  const auto tag = file.tags.find(kChecksumTag);
  return tag == file.tags.end() ? std::string_view() : tag->second;
}

std::string StatisticsText(int64_t rows, std::span<const Column> columns,
                           std::span<const Summary> summaries, std::span<const size_t> positions) {
  std::vector<Json::Member> mins;
  std::vector<Json::Member> maxes;
  std::vector<Json::Member> nulls;
  for (const size_t at : positions) {
    const Column& column = columns[at];
    const Summary& summary = summaries[at];
    nulls.emplace_back(column.name, summary.nulls);
    if (!summary.bounds) continue;
    Json min = BoundJson(summary.bounds->min, column.type, End::kMin);
    Json max = BoundJson(summary.bounds->max, column.type, End::kMax);
    if (min.is_null() || max.is_null()) continue;
    mins.emplace_back(column.name, std::move(min));
    maxes.emplace_back(column.name, std::move(max));
  }
  return Json::Object({{"numRecords", rows},
                       {"minValues", Json::Object(std::move(mins))},
                       {"maxValues", Json::Object(std::move(maxes))},
                       {"nullCount", Json::Object(std::move(nulls))}})
      .Dump();
}

Json StatisticsOf(const DataFile& file) {
  if (file.stats.empty()) return {};
  try {
    return Json::Parse(file.stats, "Statistics");
  } catch (const Error&) {
    return {};
  }
}

std::optional<int64_t> RecordsOf(const DataFile& file) {
  // Every opening of a table asks this of every file, and ours all begin alike.
  constexpr std::string_view kStart = R"({"numRecords":)";
  const std::string_view text = file.stats;
  const bool is_plain = text.starts_with(kStart) && !ChecksumOf(file).empty();
  const std::optional<int64_t> records =
      is_plain ? ParseInt(text.substr(kStart.size(), text.find_first_of(",}") - kStart.size()))
               : ParseInt(StatisticsOf(file)["numRecords"].text());
  return records >= 0 ? records : std::nullopt;
}

}  // namespace varve::delta
