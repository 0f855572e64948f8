// The pieces of a date or time, shared by the free-form parser and the one for patterns.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/values/moment.h"

namespace varve::formats {

// Each Take moves past what it finds, and stays put if it finds nothing. Case never matters.
class MomentScanner {
 public:
  struct Digits {
    int value = 0;
    size_t count = 0;
  };

  explicit MomentScanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }

  bool Take(char c);
  bool TakeWord(std::string_view word);
  bool TakeSpaces();
  char TakeOneOf(std::string_view characters);  // Gives 0 for none.
  Digits TakeDigits(size_t most = 9);

  std::optional<int> TakeMonthName();  // From 1.
  bool TakeWeekday();
  std::optional<bool> TakeMeridiem();  // True for the afternoon.

  // The digits after the seconds' mark, in microseconds. Sets `too_fine`.
  std::optional<int64_t> TakeFraction(Moment& moment);

  // Z, UTC, GMT, +01, +0100 or +01:00.
  std::optional<int64_t> TakeOffset();

 private:
  std::string_view rest_;
};

struct ClockReading {
  int hour = 0;
  int minute = 0;
  int second = 0;
  int64_t micros = 0;
  std::optional<bool> afternoon;
};

// Sets `time` and `bad_time`.
void SetTime(const ClockReading& clock, Moment& moment);

// Sets `short_year` if the year has two digits.
int FullYear(MomentScanner::Digits year, Moment& moment);

// The date, or one that does not exist if the year has no such day.
CivilDate DayOfYear(int year, int day);

std::optional<Moment> ParseByPattern(std::string_view text, std::string_view pattern);

}  // namespace varve::formats
