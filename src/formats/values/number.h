// Numbers as people write them, and the exact way from one into each number type.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace varve::formats {

// What stands between a number's whole part and its fraction.
enum class Mark : uint8_t { kPoint, kComma };
constexpr char CharacterOf(Mark mark) { return mark == Mark::kPoint ? '.' : ','; }

constexpr std::array<std::string_view, 13> kCurrencies = {"$", "€", "£", "¥", "₹", "₩", "₽",
                                                          "₺", "₪", "₫", "฿", "₴", "₦"};

// Its value is `digits` times ten to the `exponent`.
struct Number {
  static constexpr int kMostDigits = 64;

  std::array<char, kMostDigits> digits;  // With no zero at either end.
  int count = 0;                         // No type holds a number with more than kMostDigits.
  int exponent = 0;
  bool negative = false;

  int places = 0;             // As written: 2 for 1.50, and for 1.2345E2.
  bool written_whole = true;  // With neither a mark nor an exponent.
  bool grouped = false;       // 1,200
  bool accounting = false;    // (12) or 12-
  bool like_a_code = false;   // 00417, +4930123456 or 192.168.100.200
  bool percent = false;
  uint16_t currency = 0;  // A bit for its place in kCurrencies.

  int whole_digits() const { return std::max(0, count + exponent); }
  int needed_places() const { return std::max(0, -exponent); }
};

// Takes padding, signs, brackets, an exponent, a currency or percent sign, and thousands
// separators of any kind where they stand in their proper places.
std::optional<Number> ParseNumber(std::string_view text, Mark mark);

// The number times ten to the `scale`, if that is whole and has at most 38 digits.
std::optional<__int128_t> Scaled(const Number& number, int scale);

// The nearest float, if it gives the number back when printed to as many digits.
template <std::floating_point Float>
std::optional<Float> ExactFloat(const Number& number);

}  // namespace varve::formats
