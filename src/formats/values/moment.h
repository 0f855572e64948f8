// Dates and times as people write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/calendar.h"

namespace varve::formats {

enum class DateOrder : uint8_t { kDayFirst, kMonthFirst, kYearFirst };

// What a person has said about a file's dates: an order, a pattern or nothing.
struct DateFormat {
  std::optional<DateOrder> order;
  std::string pattern;

  // Reads dmy, mdy, ymd or a pattern of %Y %y %m %b %B %d %e %j %a %A %H %I %M %S %f %p %z %F %T
  // and %%. Refuses anything else as wrong usage.
  static DateFormat Parse(std::string_view text);

  bool operator==(const DateFormat&) const = default;
};

// What a cell says, which may yet be no real date or time.
struct Moment {
  std::optional<CivilDate> date;
  std::optional<int64_t> time;    // Microseconds after midnight. 24:00 is a whole day.
  std::optional<int64_t> offset;  // Microseconds ahead of UTC.

  bool either_order = false;  // As in 03/04/2025. `date` is the day-first reading.
  bool short_year = false;    // Two digits, taken as 1969 to 2068.
  bool doubtful = false;      // As likely to be something else: 12-03-04, 1.2.18 or 3:16.
  bool by_pattern = false;
  bool bad_time = false;  // 25:00 or 08:61.
  bool too_fine = false;  // It has digits past the microsecond that are not zero.

  // Since 1970, or nothing if there is no such date. `order` matters only with `either_order`.
  std::optional<int32_t> Days(DateOrder order) const;
};

// Reads a date, a time of day or both: by the pattern if it fits, else as ISO 8601, numbers with
// / - or . between them, or with an English month name. Dotted dates are day-first unless an order
// is given.
std::optional<Moment> ParseMoment(std::string_view text, const DateFormat& format);

}  // namespace varve::formats
