#include "formats/values/moment_scanner.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "formats/values/plain.h"

namespace varve::formats {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

// As in POSIX.
constexpr int kFirstShortYear = 69;

// Takes a name, or three or more of its letters and perhaps a dot. Counts from 1.
std::optional<int> TakeName(std::string_view& text, std::span<const std::string_view> names) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, IsLetter));
  if (word.size() < 3) return std::nullopt;
  for (size_t i = 0; i < names.size(); ++i) {
    if ((word.front() | ' ') != names[i].front()) continue;
    if (!EqualIgnoringCase(word, names[i].substr(0, word.size()))) continue;
    text.remove_prefix(word.size());
    if (text.starts_with(". ")) text.remove_prefix(1);
    return static_cast<int>(i) + 1;
  }
  return std::nullopt;
}

}  // namespace

bool MomentScanner::Take(char c) {
  if (!rest_.starts_with(c)) return false;
  rest_.remove_prefix(1);
  return true;
}

bool MomentScanner::TakeWord(std::string_view word) {
  if (!EqualIgnoringCase(rest_.substr(0, word.size()), word)) return false;
  rest_.remove_prefix(word.size());
  return true;
}

bool MomentScanner::TakeSpaces() {
  const size_t before = rest_.size();
  while (!done() && (Take(' ') || TakeWord("\u00A0") || TakeWord("\u202F"))) {
  }
  return rest_.size() < before;
}

char MomentScanner::TakeOneOf(std::string_view characters) {
  if (done() || !characters.contains(rest_.front())) return 0;
  const char taken = rest_.front();
  rest_.remove_prefix(1);
  return taken;
}

MomentScanner::Digits MomentScanner::TakeDigits(size_t most) {
  Digits digits;
  for (; digits.count < most && !done() && IsDigit(rest_.front()); ++digits.count) {
    digits.value = digits.value * 10 + (rest_.front() - '0');
    rest_.remove_prefix(1);
  }
  return digits;
}

std::optional<int> MomentScanner::TakeMonthName() { return TakeName(rest_, kMonths); }

bool MomentScanner::TakeWeekday() { return TakeName(rest_, kWeekdays).has_value(); }

std::optional<bool> MomentScanner::TakeMeridiem() {
  if (TakeWord("am") || TakeWord("a.m.")) return false;
  if (TakeWord("pm") || TakeWord("p.m.")) return true;
  return std::nullopt;
}

std::optional<int64_t> MomentScanner::TakeFraction(Moment& moment) {
  Digits micros = TakeDigits(6);
  if (micros.count == 0) return std::nullopt;
  for (; micros.count < 6; ++micros.count) micros.value *= 10;
  for (Digits more = TakeDigits(); more.count > 0; more = TakeDigits()) {
    moment.too_fine |= more.value != 0;
  }
  return micros.value;
}

std::optional<int64_t> MomentScanner::TakeOffset() {
  if (TakeOneOf("Zz") != 0) return 0;
  const bool named = TakeWord("utc") || TakeWord("gmt");
  MomentScanner ahead = *this;
  const char sign = ahead.TakeOneOf("+-");
  const Digits hours = ahead.TakeDigits(2);
  if (sign == 0 || hours.count < (named ? 1U : 2U) || hours.value > 23) {
    return named ? std::optional<int64_t>(0) : std::nullopt;
  }
  int64_t seconds = hours.value * 3600;
  for (const int unit : {60, 1}) {
    const bool colon = ahead.Take(':');
    const Digits part = ahead.TakeDigits(2);
    if (part.count == 0 && !colon) break;
    if (part.count != 2 || part.value > 59) return std::nullopt;
    seconds += part.value * unit;
  }
  *this = ahead;
  return (sign == '-' ? -seconds : seconds) * kMicrosPerSecond;
}

void SetTime(const ClockReading& clock, Moment& moment) {
  const int hour = clock.afternoon ? clock.hour % 12 + (*clock.afternoon ? 12 : 0) : clock.hour;
  moment.time = (hour * 3600 + clock.minute * 60 + clock.second) * kMicrosPerSecond + clock.micros;
  moment.bad_time = clock.minute > 59 || clock.second > 59 ||
                    (clock.afternoon && clock.hour > 12) ||
                    *moment.time > kMicrosPerDay - (moment.date ? 0 : 1);
}

int FullYear(MomentScanner::Digits year, Moment& moment) {
  if (year.count != 2) return year.value;
  moment.short_year = true;
  return year.value + (year.value >= kFirstShortYear ? 1900 : 2000);
}

CivilDate DayOfYear(int year, int day) {
  const CivilDate date = CivilFromDays(int64_t{DaysFromCivil({year, 1, 1}).value_or(0)} + day - 1);
  return date.year == year ? date : CivilDate{year, 0, 0};
}

}  // namespace varve::formats
