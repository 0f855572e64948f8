#include "formats/values/number.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/values/plain.h"

namespace varve::formats {
namespace {

constexpr size_t kLongestNumber = 1200;  // The smallest float takes 1,076 characters in full.
constexpr int kLargestExponent = 99'999;
constexpr int kShortestPhoneNumber = 9;

bool TakeFront(std::string_view& text, std::string_view part) {
  if (!text.starts_with(part)) return false;
  text = Trim(text.substr(part.size()));
  return true;
}

bool TakeBack(std::string_view& text, std::string_view part) {
  if (!text.ends_with(part)) return false;
  text = Trim(text.substr(0, text.size() - part.size()));
  return true;
}

// With typographic and full-width signs as their ASCII twins.
std::string InAscii(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, char>, 6> kTwins = {
      {{"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"’", '\''}, {"−", '-'}, {"–", '-'}}};
  std::string ascii;
  while (!text.empty()) {
    const auto twin =
        std::ranges::find_if(kTwins, [&](const auto& it) { return text.starts_with(it.first); });
    if (twin != kTwins.end()) {
      ascii += twin->second;
      text.remove_prefix(twin->first.size());
    } else if (text.size() >= 3 && text.starts_with("\xEF\xBC")) {
      ascii += static_cast<char>(static_cast<unsigned char>(text[2]) - 0x60);
      text.remove_prefix(3);
    } else {
      ascii += text.front();
      text.remove_prefix(1);
    }
  }
  return ascii;
}

void TakeUnit(std::string_view& text, Number& number) {
  if (number.percent || number.currency != 0 || text.empty()) return;
  if (IsDigit(text.front()) && IsDigit(text.back())) return;
  number.percent = TakeBack(text, "%");
  for (size_t i = 0; i < kCurrencies.size() && !number.percent && number.currency == 0; ++i) {
    if (TakeFront(text, kCurrencies[i]) || TakeBack(text, kCurrencies[i]))
      number.currency = 1U << i;
  }
}

// Takes off one sign and one unit, in either order. Gives whether the sign was a plus.
bool TakeSurroundings(std::string_view& text, Number& number) {
  TakeUnit(text, number);
  bool plus = false;
  if (text.starts_with('(') && TakeBack(text, ")")) {
    number.accounting = TakeFront(text, "(");
  } else if (TakeFront(text, "-")) {
    number.negative = true;
  } else {
    plus = TakeFront(text, "+");
    number.accounting = !plus && TakeBack(text, "-");
  }
  number.negative |= number.accounting;
  TakeUnit(text, number);
  return plus;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

// While digits are added, `exponent` counts the zeros that no other digit has yet followed.
void AddDigits(std::string_view digits, Number& number) {
  for (const char digit : digits) {
    if (digit == '0') {
      number.exponent += number.count > 0 ? 1 : 0;
      continue;
    }
    for (; number.exponent >= 0; --number.exponent, ++number.count) {
      if (number.count >= Number::kMostDigits) continue;
      number.digits[number.count] = number.exponent == 0 ? digit : '0';
    }
    number.exponent = 0;
  }
}

// Groups are of three digits, or as in India of two before a last one of three.
bool TakeWholePart(std::string_view& text, Mark mark, Number& number) {
  std::string_view group = TakeDigits(text);
  AddDigits(group, number);
  number.like_a_code = group.size() > 1 && group.front() == '0';
  const char separator = text.empty() ? '\0' : text.front();
  if (separator == CharacterOf(mark) || !std::string_view(".,' ").contains(separator)) return true;
  if (group.empty() || group.size() > 3 || group.front() == '0') return false;
  const size_t first_size = group.size();
  std::array<int, 4> groups_of_size{};
  bool octets = separator == '.' && (first_size < 3 || group <= "255");
  while (text.starts_with(separator)) {
    text.remove_prefix(1);
    group = TakeDigits(text);
    if (group.size() != 2 && group.size() != 3) return false;
    ++groups_of_size[group.size()];
    octets &= group <= "255";
    AddDigits(group, number);
  }
  number.grouped = true;
  number.like_a_code = octets && groups_of_size[3] == 3 && text.empty();
  const bool indian = separator == ',' && first_size <= 2 && groups_of_size[3] == 1;
  return group.size() == 3 && (groups_of_size[2] == 0 || indian);
}

std::optional<int> ParseExponent(std::string_view text) {
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits = TakeDigits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  int power = 0;
  for (const char digit : digits) power = std::min(power * 10 + (digit - '0'), kLargestExponent);
  return negative ? -power : power;
}

std::optional<Number> ParseAscii(std::string_view text, Mark mark) {
  Number number;
  const bool plus = TakeSurroundings(text, number);
  const bool has_whole_part = !text.empty() && IsDigit(text.front());
  if (!TakeWholePart(text, mark, number)) return std::nullopt;
  number.written_whole = text.empty();
  if (text.starts_with(CharacterOf(mark))) {
    text.remove_prefix(1);
    const std::string_view fraction = TakeDigits(text);
    AddDigits(fraction, number);
    number.places = static_cast<int>(fraction.size());
  }
  if (!has_whole_part && number.places == 0) return std::nullopt;
  if (!text.empty()) {
    const std::optional<int> power = ParseExponent(text);
    if (!power) return std::nullopt;
    number.places -= *power;
  }
  number.exponent = number.count == 0 ? 0 : number.exponent - number.places;
  number.places = std::max(0, number.places);
  number.like_a_code |= plus && number.written_whole && !number.grouped &&
                        number.whole_digits() >= kShortestPhoneNumber;
  return number;
}

// Whether a float in scientific notation has the number's digits.
bool HasDigitsOf(const Number& number, const char* printed, const char* end) {
  int matched = 0;
  for (; printed != end && *printed != 'e'; ++printed) {
    if (*printed == '.') continue;
    if (matched == number.count || number.digits[matched] != *printed) return false;
    ++matched;
  }
  return matched == number.count;
}

}  // namespace

std::optional<Number> ParseNumber(std::string_view text, Mark mark) {
  text = Trim(text);
  if (text.empty() || text.size() > kLongestNumber || IsLetter(text.front())) return std::nullopt;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
    return ParseAscii(text, mark);
  }
  return ParseAscii(Trim(InAscii(text)), mark);
}

std::optional<__int128_t> Scaled(const Number& number, int scale) {
  if (number.count == 0) return 0;
  const int zeros = number.exponent + scale;
  if (zeros < 0 || number.count + zeros > limits::kDecimalDigits) return std::nullopt;
  __int128_t value = 0;
  for (int i = 0; i < number.count; ++i) value = value * 10 + (number.digits[i] - '0');
  for (int i = 0; i < zeros; ++i) value *= 10;
  return number.negative ? -value : value;
}

template <std::floating_point Float>
std::optional<Float> ExactFloat(const Number& number) {
  const Float sign = number.negative ? -1 : 1;
  if (number.count == 0) return sign * 0;
  if (number.count > Number::kMostDigits) return std::nullopt;
  std::array<char, Number::kMostDigits + 16> text;
  char* end = std::copy_n(number.digits.data(), number.count, text.data());
  *end++ = 'e';
  end = std::to_chars(end, text.end(), number.exponent).ptr;
  Float value = 0;
  fast_float::from_chars(text.data(), end, value);
  if (value == 0 || std::isinf(value)) return std::nullopt;
  if (number.count <= std::numeric_limits<Float>::digits10 && std::isnormal(value)) {
    return sign * value;
  }
  // Next to a power of two, the shortest spelling is not always the rounded one.
  constexpr auto kFormat = std::chars_format::scientific;
  end = std::to_chars(text.data(), text.end(), value, kFormat).ptr;
  if (HasDigitsOf(number, text.data(), end)) return sign * value;
  end = std::to_chars(text.data(), text.end(), value, kFormat, number.count - 1).ptr;
  if (HasDigitsOf(number, text.data(), end)) return sign * value;
  return std::nullopt;
}

template std::optional<float> ExactFloat(const Number&);
template std::optional<double> ExactFloat(const Number&);

}  // namespace varve::formats
