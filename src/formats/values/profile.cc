#include "formats/values/profile.h"

#include <arrow/array/array_nested.h>

#include <algorithm>
#include <utility>

#include "base/cells.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/json_text.h"
#include "formats/values/plain.h"
#include "formats/values/words.h"

namespace varve::formats {
namespace {

using enum Evidence::Seen;

void NoteReadings(bool first, bool second, std::string_view text, int64_t line, Clues& clues) {
  if (first != second) {
    clues.proven[first ? 0 : 1] = true;
  } else if (first && clues.two_ways.empty()) {
    clues.two_ways = text;
    clues.line = line;
  }
}

uint32_t KindOf(const Moment& moment) {
  const bool real_date = moment.Days(DateOrder::kDayFirst) || moment.Days(DateOrder::kMonthFirst);
  if (moment.bad_time || moment.too_fine || (moment.date && !real_date)) return kText;
  if (!moment.date) return moment.offset ? kText : (moment.doubtful ? kMaybeTime : kTime);
  if (moment.time) return kTimestamp;
  return moment.doubtful ? kMaybeDate : kDate;
}

// For a number that its format vouches for. Here NaN is a value too, which only a float can hold.
void AddNumber(std::string_view text, Evidence& evidence) {
  if (const std::optional<Number> number = ParseNumber(text, Mark::kPoint)) {
    evidence.numbers.Add(*number);
    evidence.seen |= kNumber;
  } else {
    evidence.seen |= ParseNonFinite(text) ? kNumber | kInfinity : kText;
  }
}

uint32_t KindOfNonFinite(std::string_view text) {
  return NullMarkerOf(text) == kNanMarker ? kNan : kInfinity;
}

// The items of a list have no forms: only plain spellings count.
void AddJson(CellKind kind, std::string_view text, int depth, Evidence& evidence) {
  if (kind == CellKind::kBlank) return;
  evidence.seen |= kind == CellKind::kString ? kJsonString : kJsonOther;
  if (kind == CellKind::kNumber) return AddNumber(text, evidence);
  std::vector<std::pair<CellKind, std::string>> items;
  if (kind == CellKind::kBool) {
    evidence.seen |= kBool;
  } else if (kind == CellKind::kString) {
    const std::optional<Moment> moment = ParseMoment(text, {});
    evidence.seen |= moment && !moment->either_order ? KindOf(*moment) : kText;
    if (const auto number = ParseNumber(text, Mark::kPoint)) evidence.numbers.Add(*number);
  } else if (depth < limits::kListDepth && text.starts_with('[') && SplitJsonArray(text, items)) {
    evidence.seen |= kList;
    for (const auto& [item_kind, item] : items)
      AddJson(item_kind, item, depth + 1, evidence.item());
  } else {
    evidence.seen |= kObject;
  }
}

void AddNumbersOneByOne(const arrow::Array& values, const Type& type, Evidence& evidence) {
  std::string text;
  for (int64_t row = 0; row < values.length(); ++row) {
    if (values.IsNull(row)) continue;
    text.clear();
    AppendCellText(values, row, type, text);
    AddNumber(text, evidence);
  }
}

template <class T>
void AddExtremes(const arrow::Array& values, Evidence& evidence) {
  const T* const data = values.data()->GetValues<T>(1);
  int64_t least = 0;
  int64_t most = 0;
  for (int64_t row = 0; row < values.length(); ++row) {
    if (values.IsNull(row)) continue;
    least = std::min<int64_t>(least, data[row]);
    most = std::max<int64_t>(most, data[row]);
  }
  AddNumber(std::to_string(least), evidence);
  AddNumber(std::to_string(most), evidence);
  const auto within = [&](int64_t bound) { return least >= -bound && most <= bound; };
  evidence.numbers.fit_float32 &= within(int64_t{1} << 24U);
  evidence.numbers.fit_float64 &= within(int64_t{1} << 53U);
}

NumberRange RangeOf(const Type& type) {
  constexpr int kAny = limits::kDecimalDigits + 1;
  const bool decimal = type.kind() == Type::kDecimal;
  return {.whole_digits = decimal ? type.precision() - type.scale() : kAny,
          .needed_places = decimal ? type.scale() : kAny,
          .written_places = decimal ? type.scale() : kAny,
          .integer_bits = 128,
          .all_written_whole = false,
          .all_two_places = type.scale() == 2,
          .fit_float32 = type.kind() == Type::kFloat32,
          .fit_float64 = type.precision() <= std::numeric_limits<double>::digits10};
}

uint32_t KindOf(const Type& type) {
  switch (type.kind()) {
    case Type::kText:
      return kText;
    case Type::kBool:
      return kBool;
    case Type::kDate:
      return kDate;
    case Type::kTime:
      return kTime;
    case Type::kTimestamp:
      return kTimestamp;
    case Type::kList:
      return kList;
    case Type::kBinary:
      return kBinary;
    case Type::kJson:
      return kObject;
    default:
      return kNumber;
  }
}

void AddTyped(const arrow::Array& values, const Type& type, bool one_by_one, Evidence& evidence) {
  if (values.null_count() == values.length()) return;
  evidence.seen |= KindOf(type);
  if (type.kind() == Type::kList) {
    const auto& lists = static_cast<const arrow::ListArray&>(values);
    const int64_t first = lists.value_offset(0);
    const Array items = lists.values()->Slice(first, lists.value_offset(lists.length()) - first);
    evidence.item().AddGiven(type.element());
    return AddTyped(*items, type.element(), one_by_one, evidence.item());
  }
  if (!type.is_number()) return;
  if (one_by_one) return AddNumbersOneByOne(values, type, evidence);
  if (type.kind() == Type::kInt16) return AddExtremes<int16_t>(values, evidence);
  if (type.kind() == Type::kInt32) return AddExtremes<int32_t>(values, evidence);
  if (type.kind() == Type::kInt64) return AddExtremes<int64_t>(values, evidence);
  evidence.numbers.Merge(RangeOf(type));
}

// Gives whether the text is a number with either mark.
bool AddIfNumber(const Cell& cell, int64_t line, uint32_t kind, Profile& profile) {
  const std::string_view text = cell.text();
  const bool has_mark = std::ranges::any_of(text, [](char c) { return c == '.' || c == ','; });
  const std::optional<Number> with_point = ParseNumber(text, Mark::kPoint);
  const std::optional<Number> with_comma = has_mark ? ParseNumber(text, Mark::kComma) : with_point;
  if (!with_point && !with_comma) return false;
  if (has_mark) {
    NoteReadings(with_point.has_value(), with_comma.has_value(), text, line, profile.marks);
  }
  for (const size_t mark : {0, 1}) {
    const std::optional<Number>& number = mark == 0 ? with_point : with_comma;
    Evidence& evidence = profile.by_mark[mark];
    const bool bare = number && !number->like_a_code && !number->percent && number->currency == 0;
    evidence.seen |= bare ? kind : kText;
    if (!number) continue;
    evidence.numbers.Add(*number);
    profile.currencies |= number->currency;
    profile.percent |= number->percent;
    profile.accounting |= number->accounting;
  }
  return true;
}

uint32_t AddMoment(const Moment& moment, std::string_view text, int64_t line, Profile& profile) {
  const std::optional<int32_t> day_first = moment.Days(DateOrder::kDayFirst);
  const std::optional<int32_t> month_first = moment.Days(DateOrder::kMonthFirst);
  if (day_first != month_first) {
    NoteReadings(day_first.has_value(), month_first.has_value(), text, line, profile.orders);
  }
  profile.short_year |= moment.short_year;
  return KindOf(moment);
}

// Whether the range would stay as it is if the number were added.
bool Covers(const NumberRange& range, const PlainNumber& number) {
  const int digits = static_cast<int>(number.digits);
  const int places = static_cast<int>(number.places);
  const int bits =
      places > 0 ? 128
                 : (number.magnitude <= INT16_MAX ? 16 : (number.magnitude <= INT32_MAX ? 32 : 64));
  return digits <= (range.fit_float32 ? 6 : 15) && digits - places <= range.whole_digits &&
         places <= range.needed_places && bits <= range.integer_bits &&
         (places == 0 || !range.all_written_whole) && (places == 2 || !range.all_two_places);
}

// Whether it is a plain number like those before it, as nearly all are.
bool IsOldNumber(std::string_view text, uint32_t origin, const Profile& profile) {
  PlainNumber number;
  const auto& [with_point, with_comma] = profile.by_mark;
  if ((with_point.seen & (origin | kNumber)) != (origin | kNumber) ||
      !ReadPlainNumber(text, '.', number) || !Covers(with_point.numbers, number)) {
    return false;
  }
  if (origin == kLoose && number.places > 0) return profile.marks.proven[0];
  return (with_comma.seen & kNumber) != 0 && Covers(with_comma.numbers, number);
}

// The kind of the commonest cells, for which nothing else need be noted.
std::optional<uint32_t> KindAtAGlance(std::string_view text, bool in_json, const Profile& profile) {
  if (IsLetter(text.front())) {
    if (!in_json && (text == "true" || text == "false")) return kBool;
    const bool is_text = (profile.by_mark[0].seen & profile.by_mark[1].seen & kText) != 0;
    if (is_text && NullMarkerOf(text) == 0 && !ParseNonFinite(text)) return kText;
    return std::nullopt;
  }
  if (!in_json && IsOldNumber(text, kLoose, profile)) return 0;
  if (int32_t days = 0; ReadPlainDate(text, days)) return kDate;
  if (int64_t micros = 0; PlainTimestamps().Read(text, micros)) return kTimestamp;
  return std::nullopt;
}

// For text that could be anything. Gives what it is under both marks.
uint32_t AddText(const Cell& cell, int64_t line, const DateFormat& format, Profile& profile) {
  const std::string_view text = Trim(cell.text());
  const bool in_json = cell.kind == CellKind::kString;
  if (format.pattern.empty()) {
    if (const std::optional<uint32_t> kind = KindAtAGlance(text, in_json, profile)) return *kind;
  }
  uint32_t number_kind = in_json ? kText : kNumber;
  if (!format.pattern.empty()) {
    const std::optional<Moment> moment = ParseMoment(text, format);
    const uint32_t kind = moment && moment->by_pattern ? KindOf(*moment) : kText;
    if (kind == kDate && !in_json) {
      number_kind = kDateNumber;
    } else if (kind != kText) {
      return AddMoment(*moment, text, line, profile);
    }
  }
  if (AddIfNumber(cell, line, number_kind, profile)) return 0;
  if (const auto moment = ParseMoment(text, format)) return AddMoment(*moment, text, line, profile);
  const uint16_t marker = NullMarkerOf(text);
  profile.markers |= marker;
  if (ParseNonFinite(text)) return KindOfNonFinite(text);
  if (marker != 0) return kMarker;
  if (in_json || !ParseTruth(text)) return kText;
  return EqualIgnoringCase(text, "no") ? kNo : kBool;
}

}  // namespace

void Clues::Merge(const Clues& later) {
  proven = {proven[0] || later.proven[0], proven[1] || later.proven[1]};
  if (!two_ways.empty()) return;
  two_ways = later.two_ways;
  line = later.line;
}

void Profile::Add(const Cell& cell, int64_t line, const DateFormat& format) {
  if (cell.kind == CellKind::kBlank) return;
  if (cell.kind == CellKind::kNumber || cell.kind == CellKind::kBool ||
      cell.kind == CellKind::kNested) {
    if (cell.kind == CellKind::kNumber && IsOldNumber(cell.text(), kJsonOther, *this)) return;
    Evidence evidence;
    AddJson(cell.kind, cell.text(), 0, evidence);
    for (Evidence& reading : by_mark) reading.Merge(evidence);
    return;
  }
  const bool in_json = cell.kind == CellKind::kString;
  uint32_t seen = 0;
  if (!Trim(cell.text()).empty()) {
    seen = AddText(cell, line, format, *this) | (in_json ? kJsonString : kLoose);
  } else if (in_json) {
    seen = kEmptyString;
  }
  for (Evidence& evidence : by_mark) evidence.seen |= seen;
}

void Profile::Add(const arrow::Array& values, const Type& type, bool one_by_one) {
  Evidence evidence;
  // A column of nothing but nulls is often typed as text for want of anything better.
  if (type.kind() != Type::kText || values.null_count() < values.length()) evidence.AddGiven(type);
  AddTyped(values, type, one_by_one, evidence);
  for (Evidence& reading : by_mark) reading.Merge(evidence);
}

void Profile::Merge(const Profile& later) {
  for (const size_t mark : {0, 1}) by_mark[mark].Merge(later.by_mark[mark]);
  marks.Merge(later.marks);
  orders.Merge(later.orders);
  markers |= later.markers;
  currencies |= later.currencies;
  percent |= later.percent;
  accounting |= later.accounting;
  short_year |= later.short_year;
}

Evidence Profile::ReadWith(Mark mark) const {
  Evidence evidence = by_mark[std::to_underlying(mark)];
  if (orders.conflict()) evidence.seen |= kText;
  return evidence;
}

bool Profile::IsSettledFor(const Type& type, Mark mark) const {
  const uint32_t seen = by_mark[std::to_underlying(mark)].seen;
  if (type.kind() == Type::kText) return (by_mark[0].seen & by_mark[1].seen & kText) != 0;
  const bool shows_mark = type.is_number() && !type.is_integer() && (seen & kLoose) != 0;
  return (seen & KindOf(type)) != 0 && (!shows_mark || marks.proven[std::to_underlying(mark)]);
}

}  // namespace varve::formats
