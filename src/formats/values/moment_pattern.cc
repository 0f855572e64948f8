#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/values/moment_scanner.h"

namespace varve::formats {
namespace {

class PatternReader {
 public:
  explicit PatternReader(std::string_view text) : scanner_(text) {}

  bool Follow(std::string_view pattern) {
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] == '%' && i + 1 < pattern.size()) {
        if (!TakeField(pattern[++i])) return false;
      } else if (pattern[i] == ' ') {
        scanner_.TakeSpaces();
      } else if (!scanner_.Take(pattern[i])) {
        return false;
      }
    }
    return true;
  }

  std::optional<Moment> Finish() {
    if (!scanner_.done()) return std::nullopt;
    if (has_year_) moment_.date = day_of_year_ ? DayOfYear(date_.year, *day_of_year_) : date_;
    if (has_hour_) SetTime(clock_, moment_);
    moment_.by_pattern = true;
    return moment_;
  }

 private:
  bool TakeNumber(size_t most, int& value) {
    const MomentScanner::Digits digits = scanner_.TakeDigits(most);
    value = digits.value;
    return digits.count > 0;
  }

  bool TakeYear(size_t size) {
    const MomentScanner::Digits digits = scanner_.TakeDigits(size);
    date_.year = FullYear(digits, moment_);
    has_year_ = true;
    return digits.count == size;
  }

  bool TakeField(char letter) {
    switch (letter) {
      case 'Y':
        return TakeYear(4);
      case 'y':
        return TakeYear(2);
      case 'm':
        return TakeNumber(2, date_.month);
      case 'b':
      case 'B':
        date_.month = scanner_.TakeMonthName().value_or(0);
        return date_.month != 0;
      case 'd':
      case 'e':
        return TakeNumber(2, date_.day);
      case 'j':
        return TakeNumber(3, day_of_year_.emplace());
      case 'a':
      case 'A':
        return scanner_.TakeWeekday();
      case 'H':
      case 'I':
        has_hour_ = true;
        return TakeNumber(2, clock_.hour);
      case 'M':
        return TakeNumber(2, clock_.minute);
      case 'S':
        return TakeNumber(2, clock_.second);
      case 'f':
        clock_.micros = scanner_.TakeFraction(moment_).value_or(-1);
        return clock_.micros >= 0;
      case 'p':
        clock_.afternoon = scanner_.TakeMeridiem();
        return clock_.afternoon.has_value();
      case 'z':
        moment_.offset = scanner_.TakeOffset();
        return moment_.offset.has_value();
      case 'F':
        return Follow("%Y-%m-%d");
      case 'T':
        return Follow("%H:%M:%S");
      default:
        return scanner_.Take(letter);
    }
  }

  MomentScanner scanner_;
  Moment moment_;
  CivilDate date_{.year = 0, .month = 1, .day = 1};
  std::optional<int> day_of_year_;
  ClockReading clock_;
  bool has_year_ = false;
  bool has_hour_ = false;
};

// A pattern must give a year or an hour, and no day or month without a year.
bool IsPattern(std::string_view text) {
  std::string letters;
  for (size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 2)) {
    if (at + 1 == text.size()) return false;
    letters += text[at + 1];
  }
  const auto has = [&](std::string_view any) { return letters.find_first_of(any) != letters.npos; };
  return letters.find_first_not_of("YymbBdejaAHIMSfpzFT%") == letters.npos &&
         (has("YyF") || (has("HIT") && !has("mbBdej")));
}

}  // namespace

DateFormat DateFormat::Parse(std::string_view text) {
  if (EqualIgnoringCase(text, "dmy")) return {.order = DateOrder::kDayFirst};
  if (EqualIgnoringCase(text, "mdy")) return {.order = DateOrder::kMonthFirst};
  if (EqualIgnoringCase(text, "ymd")) return {.order = DateOrder::kYearFirst};
  if (IsPattern(text)) return {.pattern = std::string(text)};
  throw UsageError(fmt::format("\"{}\" is not a date format.", Shorten(text)),
                   "Give --date-format dmy, mdy, ymd, or a pattern such as %d/%m/%Y %H:%M.");
}

std::optional<Moment> ParseByPattern(std::string_view text, std::string_view pattern) {
  PatternReader reader(text);
  return reader.Follow(pattern) ? reader.Finish() : std::nullopt;
}

}  // namespace varve::formats
