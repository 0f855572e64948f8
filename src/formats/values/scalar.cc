#include "formats/values/scalar.h"

#include <fmt/format.h>

#include <limits>

#include "base/text.h"
#include "formats/values/words.h"

namespace varve::formats {
namespace {

std::unexpected<Misfit> Unfit(std::string detail) {
  return std::unexpected(Misfit{.detail = std::move(detail)});
}

template <class Integer>
bool Fits(__int128_t value) {
  return value >= std::numeric_limits<Integer>::min() &&
         value <= std::numeric_limits<Integer>::max();
}

bool FitsInteger(__int128_t value, Type::Kind kind) {
  if (kind == Type::kInt16) return Fits<int16_t>(value);
  return kind == Type::kInt32 ? Fits<int32_t>(value) : Fits<int64_t>(value);
}

constexpr std::string_view kTooFine = "is finer than the microsecond that the column keeps";
constexpr std::string_view kTooFar = "is too far from the present for the column";

}  // namespace

ScalarParser::ScalarParser(const Column& column, const Forms& forms)
    : column_(column),
      forms_(forms),
      zone_(column.type.kind() == Type::kTimestamp ? column.zone : "") {}

Exact<Number> ScalarParser::ReadNumber(const Cell& cell) const {
  const Mark mark =
      cell.kind == CellKind::kNumber ? Mark::kPoint : forms_.mark.value_or(Mark::kPoint);
  const std::optional<Number> number = ParseNumber(cell.text(), mark);
  if (!number) {
    if (!ParseNumber(cell.text(), mark == Mark::kPoint ? Mark::kComma : Mark::kPoint)) {
      return Unfit("is not a number");
    }
    return Unfit(fmt::format("is not a number where the decimal mark is a {}",
                             mark == Mark::kPoint ? "point" : "comma"));
  }
  if (!forms_.mark && cell.text().contains(',')) {
    return Unfit("has a comma, which could mark decimals or thousands");
  }
  if (number->like_a_code && column_.guessed) {
    return Unfit("looks like a code, whose spelling a number column would lose");
  }
  if (number->percent && !forms_.percent) {
    return Unfit("is a percentage, and the column does not say whether 50% is 50 or 0.5");
  }
  if (number->currency != 0 && number->currency != forms_.currency) {
    return Unfit("has a currency sign that may not be the column's");
  }
  return *number;
}

Exact<int64_t> ScalarParser::Integer(const Cell& cell) const {
  return ReadNumber(cell).and_then([&](const Number& number) -> Exact<int64_t> {
    if (number.needed_places() > 0) return Unfit("is not a whole number");
    const std::optional<__int128_t> value = Scaled(number, 0);
    if (value && FitsInteger(*value, column_.type.kind())) return static_cast<int64_t>(*value);
    return Unfit(fmt::format("is outside the range of {}", column_.type.ToString()));
  });
}

Exact<__int128_t> ScalarParser::Decimal(const Cell& cell) const {
  return ReadNumber(cell).and_then([&](const Number& number) -> Exact<__int128_t> {
    const int scale = column_.type.scale();
    const int room = column_.type.precision() - scale;
    if (number.needed_places() > scale) {
      return Unfit(fmt::format("has {}; the column keeps {}",
                               Counted(number.needed_places(), "decimal place"), scale));
    }
    if (number.whole_digits() > room) {
      return Unfit(fmt::format("has {} before the point; the column keeps {}",
                               Counted(number.whole_digits(), "digit"), room));
    }
    return *Scaled(number, scale);
  });
}

template <std::floating_point T>
Exact<T> ScalarParser::Float(const Cell& cell) const {
  if (const std::optional<double> value = ParseNonFinite(cell.text()))
    return static_cast<T>(*value);
  return ReadNumber(cell).and_then([&](const Number& number) -> Exact<T> {
    if (const std::optional<T> value = ExactFloat<T>(number)) return *value;
    return Unfit(fmt::format("is more than {} can hold exactly", column_.type.ToString()));
  });
}

template Exact<float> ScalarParser::Float(const Cell&) const;
template Exact<double> ScalarParser::Float(const Cell&) const;

Exact<bool> ScalarParser::Bool(const Cell& cell) {
  if (const std::optional<bool> truth = ParseTruth(cell.text())) return *truth;
  if (const std::optional<bool> truth = ParseShortTruth(cell.text())) return *truth;
  return Unfit("is not true or false");
}

Exact<Moment> ScalarParser::ReadMoment(const Cell& cell) const {
  const std::optional<Moment> moment = ParseMoment(cell.text(), forms_.date_format);
  const bool wants_date = column_.type.kind() != Type::kTime;
  if (!moment || moment->date.has_value() != wants_date) {
    if (!wants_date) return Unfit("is not a time of day");
    return Unfit(ParseNumber(cell.text(), Mark::kPoint) ? "is a number, not a date"
                                                        : "is not a date");
  }
  if (moment->bad_time) return Unfit("has a time of day that does not exist");
  if (moment->too_fine) return Unfit(std::string(kTooFine));
  return *moment;
}

Exact<ScalarParser::WallClock> ScalarParser::ReadWallClock(const Cell& cell) const {
  if (column_.epoch) {
    if (const Exact<Number> number = ReadNumber(cell)) {
      const int scale = column_.epoch == EpochUnit::kSeconds ? 6 : 3;
      if (const auto micros = Scaled(*number, scale)) return WallClock{*micros, 0};
      return Unfit(std::string(number->needed_places() > scale ? kTooFine : kTooFar));
    }
  }
  return ReadMoment(cell).and_then([&](const Moment& moment) -> Exact<WallClock> {
    std::optional<int32_t> days = moment.Days(forms_.date_order.value_or(DateOrder::kDayFirst));
    const std::optional<int32_t> swapped = moment.Days(DateOrder::kMonthFirst);
    if (!forms_.date_order && days != swapped) return Unfit("could be day-first or month-first");
    if (days) {
      return WallClock{__int128_t{*days} * kMicrosPerDay + moment.time.value_or(0), moment.offset};
    }
    if (!swapped && !moment.Days(DateOrder::kDayFirst)) return Unfit("is not in the calendar");
    return Unfit(fmt::format("is not a date where the {} comes first", swapped ? "day" : "month"));
  });
}

Exact<int32_t> ScalarParser::Date(const Cell& cell) const {
  return ReadWallClock(cell).and_then([](const WallClock& clock) -> Exact<int32_t> {
    if (clock.micros % kMicrosPerDay != 0)
      return Unfit("has a time of day; the column keeps dates");
    if (!Fits<int32_t>(clock.micros / kMicrosPerDay)) return Unfit(std::string(kTooFar));
    return static_cast<int32_t>(clock.micros / kMicrosPerDay);
  });
}

Exact<int64_t> ScalarParser::Time(const Cell& cell) const {
  return ReadMoment(cell).and_then([](const Moment& moment) -> Exact<int64_t> {
    if (moment.offset) return Unfit("has a zone, which a time of day does not keep");
    return moment.time.value_or(0);
  });
}

Exact<int64_t> ScalarParser::OffsetInZone(int64_t wall_clock) {
  const auto [before, after] = zone_.At(wall_clock);
  if (before == after) return before;
  if (forms_.ambiguous_time == AmbiguousTime::kEarlier) return std::max(before, after);
  if (forms_.ambiguous_time == AmbiguousTime::kLater) return std::min(before, after);
  const bool skipped = after > before;
  return std::unexpected(Misfit{.detail = fmt::format("is a time that {} {} when its clocks change",
                                                      column_.zone, skipped ? "skips" : "repeats"),
                                .rule = "zone",
                                .flags = {"--ambiguous-time", "earlier"}});
}

Exact<int64_t> ScalarParser::Timestamp(const Cell& cell) {
  return ReadWallClock(cell).and_then([&](const WallClock& clock) -> Exact<int64_t> {
    if (!Fits<int64_t>(clock.micros)) return Unfit(std::string(kTooFar));
    const Exact<int64_t> offset =
        clock.offset ? *clock.offset : OffsetInZone(static_cast<int64_t>(clock.micros));
    if (!offset) return std::unexpected(offset.error());
    if (!Fits<int64_t>(clock.micros - *offset)) return Unfit(std::string(kTooFar));
    return static_cast<int64_t>(clock.micros - *offset);
  });
}

}  // namespace varve::formats
