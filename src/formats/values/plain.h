// Quick readers for the spellings that machines write, which are nearly all the cells there are.
//
// Each takes a subset of what the general parsers take, with the same result, and says no to the
// rest.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/ascii.h"
#include "base/calendar.h"

namespace varve::formats {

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

#ifdef __SSE2__
// The same with no branch on the number's length, which a processor cannot foresee. The text is 1
// to 16 bytes long, and the 16 bytes that end with it can be read.
[[gnu::always_inline]] inline bool ReadShortPlainNumber(std::string_view text, char mark,
                                                        PlainNumber& number) {
  const auto load = [](const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); };
  static constexpr std::array<int64_t, 4> kZerosThenOnes = {0, 0, -1, -1};
  const auto last_bytes = [&](size_t count) {
    return load(reinterpret_cast<const char*>(kZerosThenOnes.data()) + count);
  };
  number.negative = text.front() == '-';
  text.remove_prefix(static_cast<size_t>(number.negative));
  const char* const window = text.data() + text.size() - 16;
  __m128i digits = _mm_sub_epi8(load(window), _mm_set1_epi8('0')) & last_bytes(text.size());
  const unsigned others = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10)));
  number.places = 0;
  number.digits = text.size();
  if (others != 0) {
    number.places = 15 - std::countr_zero(others);
    if ((others & (others - 1)) != 0 || window[15 - number.places] != mark || number.places == 0) {
      return false;
    }
    const __m128i fraction = last_bytes(number.places);
    // One byte up. _mm_slli_si128 would do it, but does not compile in the unoptimised tests.
    const __m128i carried = _mm_srli_epi64(_mm_unpacklo_epi64(_mm_setzero_si128(), digits), 56);
    digits = (digits & fraction) | ((_mm_slli_epi64(digits, 8) | carried) & ~fraction);
    --number.digits;
  }
  const size_t whole = number.digits - number.places;
  if (whole == 0 || (text.front() == '0' && whole > 1)) return false;
  const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 * 256 + 1)), 8);
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(65'536 + 100));
  const uint64_t eights =
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(65'536 + 10'000))[0];
  number.magnitude = (eights & UINT32_MAX) * 100'000'000 + (eights >> 32U);
  return true;
}
#endif

// The quicker of the two that may be used, given that all of `around` can be read.
[[gnu::always_inline]] inline bool ReadPlainNumber(std::string_view text,
                                                   [[maybe_unused]] std::string_view around,
                                                   char mark, PlainNumber& number) {
#ifdef __SSE2__
  const size_t end =
      std::bit_cast<uintptr_t>(text.data()) + text.size() - std::bit_cast<uintptr_t>(around.data());
  if (text.size() - 1 < 16 && end >= 16 && end <= around.size())
    return ReadShortPlainNumber(text, mark, number);
#endif
  return ReadPlainNumber(text, mark, number);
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

// A plain date and time, with a T or a space between them. Neighbours often share their date.
class PlainTimestamps {
 public:
  bool Read(std::string_view text, int64_t& micros) {
    if (text.size() < 19 || (text[10] != 'T' && text[10] != ' ')) return false;
    if (std::memcmp(text.data(), date_.data(), date_.size()) != 0) {
      int32_t days = 0;
      if (!ReadPlainDate(text.substr(0, date_.size()), days)) return false;
      text.copy(date_.data(), date_.size());
      midnight_ = days * kMicrosPerDay;
    }
    if (!ReadPlainTime(text.substr(11), micros)) return false;
    micros += midnight_;
    return true;
  }

 private:
  std::array<char, 10> date_ = {'1', '9', '7', '0', '-', '0', '1', '-', '0', '1'};
  int64_t midnight_ = 0;
};

}  // namespace varve::formats
