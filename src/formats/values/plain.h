// Quick readers for the spellings that machines write, which are nearly all the cells there are.
//
// Each takes a subset of what the general parsers take, with the same result, and says no to the
// rest.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "base/calendar.h"

namespace varve::formats {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

struct PlainNumber {
  uint64_t magnitude = 0;  // All the digits, as one whole number. It wraps past 19 of them.
  size_t digits = 0;
  size_t places = 0;
  bool negative = false;

  bool fits_int64() const {
    return digits <= 19 && magnitude <= uint64_t{std::numeric_limits<int64_t>::max()};
  }
  int64_t unscaled() const { return static_cast<int64_t>(negative ? -magnitude : magnitude); }
};

// "-12.50": no padding, no leading zero, and digits on both sides of any mark.
inline bool ReadPlainNumber(std::string_view text, char mark, PlainNumber& number) {
  const char* at = text.data();
  const char* const end = at + text.size();
  number.negative = at != end && *at == '-';
  at += number.negative ? 1 : 0;
  uint64_t magnitude = 0;
  const auto take_digits = [&] {
    const char* const first = at;
    for (; at != end && IsDigit(*at); ++at) magnitude = magnitude * 10 + (*at - '0');
    return static_cast<size_t>(at - first);
  };
  const char* const first = at;
  const size_t whole = take_digits();
  if (whole == 0 || (*first == '0' && whole > 1)) return false;
  number.places = 0;
  if (at != end) {
    if (*at++ != mark) return false;
    number.places = take_digits();
    if (number.places == 0 || at != end) return false;
  }
  number.magnitude = magnitude;
  number.digits = whole + number.places;
  return true;
}

// Negative unless both are digits.
inline int TwoDigits(const char* at) {
  return IsDigit(at[0]) && IsDigit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -1;
}

// "2024-03-09".
inline bool ReadPlainDate(std::string_view text, int32_t& days) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return false;
  const int century = TwoDigits(text.data());
  const int year = TwoDigits(&text[2]);
  if (century < 0 || year < 0) return false;
  const std::optional<int32_t> found =
      DaysFromCivil({century * 100 + year, TwoDigits(&text[5]), TwoDigits(&text[8])});
  days = found.value_or(0);
  return found.has_value();
}

// "08:00:00", perhaps with up to six more digits.
inline bool ReadPlainTime(std::string_view text, int64_t& micros) {
  if (text.size() < 8 || text.size() > 15 || text[2] != ':' || text[5] != ':') return false;
  const unsigned hour = TwoDigits(text.data());
  const unsigned minute = TwoDigits(&text[3]);
  const unsigned second = TwoDigits(&text[6]);
  if (hour > 23 || minute > 59 || second > 59) return false;
  micros = (hour * 3600 + minute * 60 + second) * kMicrosPerSecond;
  if (text.size() == 8) return true;
  if (text[8] != '.' || text.size() == 9) return false;
  int64_t unit = kMicrosPerSecond;
  for (const char digit : text.substr(9)) {
    if (!IsDigit(digit)) return false;
    unit /= 10;
    micros += (digit - '0') * unit;
  }
  return true;
}

// A plain date and time, with a T or a space between them.
inline bool ReadPlainDateAndTime(std::string_view text, int64_t& micros) {
  int32_t days = 0;
  if (text.size() < 19 || (text[10] != 'T' && text[10] != ' ') ||
      !ReadPlainDate(text.substr(0, 10), days) || !ReadPlainTime(text.substr(11), micros)) {
    return false;
  }
  micros += days * kMicrosPerDay;
  return true;
}

}  // namespace varve::formats
