#include "base/calendar.h"

#include <array>
#include <cstdlib>

// std::chrono's years stop at 32,767, and Parquet's do not, so the arithmetic is done here. It
// counts years from March, which puts the leap day last, in eras of 400 years.
namespace varve {
namespace {

constexpr int64_t kDaysPerEra = 146'097;
constexpr int64_t kDaysFromYearZeroTo1970 = 719'468;

int DaysInMonth(int year, int month) {
  static constexpr std::array kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 2 && leap ? 29 : kDays[month - 1];
}

int64_t DaysBeforeYear(int64_t year_of_era) {
  return year_of_era * 365 + year_of_era / 4 - year_of_era / 100;
}

int64_t DaysBeforeMonth(int64_t months_after_march) { return (153 * months_after_march + 2) / 5; }

void AppendDigits(int64_t value, size_t width, std::string& out) {
  out.append(width, '0');
  for (auto digit = out.rbegin(); value > 0; ++digit, value /= 10) {
    *digit = static_cast<char>('0' + value % 10);
  }
}

}  // namespace

std::optional<int32_t> DaysFromCivil(CivilDate date) {
  if (date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > DaysInMonth(date.year, date.month)) {
    return std::nullopt;
  }
  const int64_t year = int64_t{date.year} - (date.month <= 2 ? 1 : 0);
  const int64_t era = FloorDivide(year, 400);
  const int64_t days = era * kDaysPerEra + DaysBeforeYear(year - era * 400) +
                       DaysBeforeMonth((date.month + 9) % 12) + date.day - 1 -
                       kDaysFromYearZeroTo1970;
  if (days != static_cast<int32_t>(days)) return std::nullopt;
  return static_cast<int32_t>(days);
}

CivilDate CivilFromDays(int64_t days) {
  days += kDaysFromYearZeroTo1970;
  const int64_t era = FloorDivide(days, kDaysPerEra);
  const int64_t day_of_era = days - era * kDaysPerEra;
  const int64_t leap_days = day_of_era / 1460 - day_of_era / 36'524 + day_of_era / 146'096;
  const int64_t year_of_era = (day_of_era - leap_days) / 365;
  const int64_t day_of_year = day_of_era - DaysBeforeYear(year_of_era);
  const int64_t months_after_march = (5 * day_of_year + 2) / 153;
  const int month = static_cast<int>((months_after_march + 2) % 12) + 1;
  return {.year = static_cast<int>(era * 400 + year_of_era) + (month <= 2 ? 1 : 0),
          .month = month,
          .day = static_cast<int>(day_of_year - DaysBeforeMonth(months_after_march)) + 1};
}

void AppendDate(int64_t days, std::string& out) {
  const CivilDate date = CivilFromDays(days);
  if (date.year < 0 || date.year > 9999) out += date.year < 0 ? '-' : '+';
  if (std::abs(date.year) > 9999) {
    out += std::to_string(std::abs(date.year));
  } else {
    AppendDigits(std::abs(date.year), 4, out);
  }
  out += '-';
  AppendDigits(date.month, 2, out);
  out += '-';
  AppendDigits(date.day, 2, out);
}

void AppendTime(int64_t micros, std::string& out) {
  const int64_t seconds = micros / kMicrosPerSecond;
  const int64_t fraction = micros % kMicrosPerSecond;
  AppendDigits(seconds / 3600 % 100, 2, out);
  out += ':';
  AppendDigits(seconds / 60 % 60, 2, out);
  out += ':';
  AppendDigits(seconds % 60, 2, out);
  if (fraction == 0) return;
  out += '.';
  if (fraction % 1000 == 0) {
    AppendDigits(fraction / 1000, 3, out);
  } else {
    AppendDigits(fraction, 6, out);
  }
}

void AppendTimestamp(int64_t micros, std::string& out) {
  AppendDate(FloorDivide(micros, kMicrosPerDay), out);
  out += 'T';
  AppendTime((micros % kMicrosPerDay + kMicrosPerDay) % kMicrosPerDay, out);
  out += 'Z';
}

}  // namespace varve
