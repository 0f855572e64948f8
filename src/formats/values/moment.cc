#include "formats/values/moment.h"

#include <utility>

#include "base/text.h"
#include "formats/values/moment_scanner.h"

namespace varve::formats {
namespace {

using Digits = MomentScanner::Digits;

constexpr size_t kLongestMoment = 100;

bool IsDayOrMonth(Digits digits) { return digits.count == 1 || digits.count == 2; }
bool IsYear(Digits digits) { return digits.count == 2 || digits.count == 4; }

// Week 1 is the one that holds 4 January, and a week belongs to the year of its Thursday.
CivilDate WeekDate(int year, int week, int weekday) {
  const int64_t fourth = DaysFromCivil({year, 1, 4}).value_or(0);
  const int64_t monday = FloorDivide(fourth + 3, 7) * 7 - 3 + (week - 1) * 7;
  if (weekday < 1 || weekday > 7 || CivilFromDays(monday + 3).year != year) return {year, 0, 0};
  return CivilFromDays(monday + weekday - 1);
}

// What follows the year in 2024-03-09, 2024/3/9, 2024-Mar-09, 2024-069 or 2024-W10-6.
bool TakeAfterYear(MomentScanner& scanner, int year, Moment& moment) {
  const char separator = scanner.TakeOneOf("-/. ");
  if (scanner.Take('W')) {
    const Digits week = scanner.TakeDigits(2);
    scanner.Take('-');
    const Digits weekday = scanner.TakeDigits(1);
    moment.date = WeekDate(year, week.value, weekday.value);
    return week.count == 2 && weekday.count == 1;
  }
  if (separator == 0) return false;
  std::optional<int> month = scanner.TakeMonthName();
  if (!month) {
    const Digits digits = scanner.TakeDigits();
    if (digits.count == 3 && separator == '-') {
      moment.date = DayOfYear(year, digits.value);
      moment.doubtful = true;
      return true;
    }
    if (!IsDayOrMonth(digits) || separator == ' ') return false;
    month = digits.value;
    moment.doubtful = separator == '.' && digits.count == 1;
  }
  if (!scanner.Take(separator)) return false;
  const Digits day = scanner.TakeDigits();
  moment.date = {year, *month, day.value};
  return IsDayOrMonth(day);
}

void SkipOrdinalSuffix(MomentScanner& scanner) {
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (scanner.TakeWord(suffix)) return;
  }
}

bool SkipGap(MomentScanner& scanner) {
  const bool punctuation = scanner.TakeOneOf("-/.,") != 0;
  return scanner.TakeSpaces() || punctuation;
}

bool TakeLastYear(MomentScanner& scanner, int month, Digits day, Moment& moment) {
  const Digits year = scanner.TakeDigits();
  moment.date = {FullYear(year, moment), month, day.value};
  return IsDayOrMonth(day) && IsYear(year);
}

// What follows the first number in 9/3/2024 or 09.03.24.
bool TakeNumericDate(MomentScanner& scanner, Digits first, const DateFormat& format,
                     Moment& moment) {
  const char separator = scanner.TakeOneOf("-/.");
  const Digits second = scanner.TakeDigits();
  if (separator == 0 || !IsDayOrMonth(second) || !scanner.Take(separator)) return false;
  if (format.order == DateOrder::kYearFirst) {
    const Digits day = scanner.TakeDigits();
    moment.date = {FullYear(first, moment), second.value, day.value};
    return first.count == 2 && IsDayOrMonth(day);
  }
  if (!format.pattern.empty() || !TakeLastYear(scanner, second.value, first, moment)) return false;
  if (format.order == DateOrder::kMonthFirst) std::swap(moment.date->day, moment.date->month);
  if (format.order) return true;
  moment.either_order = separator != '.';
  const bool padded = first.count == 2 && second.count == 2;
  moment.doubtful = moment.short_year && (separator == '-' || (separator == '.' && !padded));
  return true;
}

bool TakeDate(MomentScanner& scanner, const DateFormat& format, Moment& moment) {
  if (scanner.TakeWeekday()) SkipGap(scanner);
  if (const std::optional<int> month = scanner.TakeMonthName()) {
    SkipGap(scanner);
    const Digits day = scanner.TakeDigits();
    SkipOrdinalSuffix(scanner);
    return SkipGap(scanner) && TakeLastYear(scanner, *month, day, moment);
  }
  const char sign = scanner.TakeOneOf("+-");
  const Digits first = scanner.TakeDigits();
  if (sign != 0) {
    return first.count >= 4 && first.count <= 7 &&
           TakeAfterYear(scanner, sign == '-' ? -first.value : first.value, moment);
  }
  if (first.count == 4) return TakeAfterYear(scanner, first.value, moment);
  if (first.count == 8) {
    moment.date = {first.value / 10'000, first.value / 100 % 100, first.value % 100};
    moment.doubtful = true;
    return true;
  }
  if (!IsDayOrMonth(first)) return false;
  MomentScanner numeric = scanner;
  if (Moment found; TakeNumericDate(numeric, first, format, found)) {
    scanner = numeric;
    moment = found;
    return true;
  }
  SkipOrdinalSuffix(scanner);
  const bool spaced = SkipGap(scanner);
  const std::optional<int> month = scanner.TakeMonthName();
  SkipGap(scanner);
  if (!month || !TakeLastYear(scanner, *month, first, moment)) return false;
  moment.doubtful = !spaced && moment.short_year;
  return true;
}

// After a T, the colons and the minutes may be left out.
bool TakeTime(MomentScanner& scanner, bool after_t, Moment& moment) {
  const Digits hour = scanner.TakeDigits(2);
  ClockReading clock{.hour = hour.value};
  const bool colons = scanner.Take(':');
  const Digits minute = colons || after_t ? scanner.TakeDigits(2) : Digits();
  if (hour.count == 0 || minute.count == 1 || (colons && minute.count == 0)) return false;
  clock.minute = minute.value;
  Digits second;
  if (colons ? scanner.Take(':') : after_t) {
    second = scanner.TakeDigits(2);
    if (second.count == 1 || (colons && second.count == 0)) return false;
    clock.second = second.value;
  }
  if (second.count > 0 && scanner.TakeOneOf(".,") != 0) {
    const std::optional<int64_t> micros = scanner.TakeFraction(moment);
    if (!micros) return false;
    clock.micros = *micros;
  }
  scanner.TakeSpaces();
  clock.afternoon = scanner.TakeMeridiem();
  const bool is_bare_hour = after_t && hour.count == 2;
  if (!colons && !clock.afternoon && !is_bare_hour) return false;
  SetTime(clock, moment);
  moment.doubtful = !moment.date && hour.count == 1 && second.count == 0 && !clock.afternoon;
  return true;
}

}  // namespace

std::optional<int32_t> Moment::Days(DateOrder order) const {
  if (!date) return std::nullopt;
  const bool swapped = either_order && order == DateOrder::kMonthFirst;
  return DaysFromCivil(swapped ? CivilDate{date->year, date->day, date->month} : *date);
}

std::optional<Moment> ParseMoment(std::string_view text, const DateFormat& format) {
  text = Trim(text);
  if (text.size() < 3 || text.size() > kLongestMoment) return std::nullopt;
  if (!format.pattern.empty()) {
    if (auto moment = ParseByPattern(text, format.pattern)) return moment;
  }
  Moment moment;
  MomentScanner scanner(text);
  if (!TakeDate(scanner, format, moment)) {
    moment = {};
    scanner = MomentScanner(text);
    if (!TakeTime(scanner, false, moment) || !scanner.done()) return std::nullopt;
    return moment;
  }
  if (scanner.done()) return moment;
  const bool after_t = scanner.TakeOneOf("Tt") != 0;
  if (!after_t) {
    scanner.Take(',');
    if (!scanner.TakeSpaces()) return std::nullopt;
    scanner.TakeWord("at ");
  }
  if (!TakeTime(scanner, after_t, moment)) return std::nullopt;
  scanner.TakeSpaces();
  moment.offset = scanner.TakeOffset();
  if (!scanner.done()) return std::nullopt;
  return moment;
}

}  // namespace varve::formats
