#include "datasets/sample/plausible.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/calendar.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"

namespace varve::datasets {
namespace {

// Dates start from 2025-01-01 and not from today, so that a seed repeats.
constexpr int64_t kFirstDay = 20'089;
constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;

constexpr auto kAdjectives = Spelled("Amber", "Bright", "Coastal", "Copper", "Eastern", "Golden",
                                     "Granite", "Northern", "Quiet", "Silver", "Upper", "Willow");
constexpr auto kNouns = Spelled("Bridge", "Brook", "Field", "Forge", "Garden", "Harbour", "Lake",
                                "Meadow", "Mill", "Orchard", "Ridge", "Valley");
constexpr auto kCities = Spelled("Accra", "Auckland", "Berlin", "Chicago", "Lima", "Lisbon",
                                 "Mumbai", "Nairobi", "Osaka", "Oslo", "Seoul", "Toronto");
constexpr auto kCountries = Spelled("Brazil", "Canada", "France", "Germany", "Ghana", "India",
                                    "Japan", "Kenya", "Mexico", "Norway", "Portugal", "Vietnam");
constexpr auto kStates = Spelled("new", "active", "paused", "closed");
constexpr auto kCurrencies = Spelled("EUR", "GBP", "JPY", "USD");

template <size_t kSize>
std::string OneOf(const std::array<std::string_view, kSize>& words, Dice& dice) {
  return std::string(words[dice.Roll(kSize)]);
}

bool Mentions(const Column& column, std::initializer_list<std::string_view> words) {
  const std::string name = Lower(column.name);
  return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

std::string PlausibleText(const Column& column, Dice& dice) {
  if (Mentions(column, {"mail"})) return fmt::format("user{}@example.com", dice.Roll(100'000));
  if (Mentions(column, {"url", "website"}))
    return fmt::format("https://example.com/{}", dice.Roll(100'000));
  if (Mentions(column, {"phone", "fax"})) return fmt::format("+1 202 555 01{:02}", dice.Roll(100));
  if (Mentions(column, {"zip", "postal", "code"})) return fmt::format("{:05}", dice.Roll(100'000));
  if (Mentions(column, {"city", "town"})) return OneOf(kCities, dice);
  if (Mentions(column, {"country"})) return OneOf(kCountries, dice);
  if (Mentions(column, {"currency"})) return OneOf(kCurrencies, dice);
  if (Mentions(column, {"status"})) return OneOf(kStates, dice);
  std::string words = OneOf(kAdjectives, dice);
  words += " " + OneOf(kNouns, dice);
  if (Mentions(column, {"address", "street"}))
    return fmt::format("{} {} Road", 1 + dice.Roll(200), words);
  return words;
}

std::string PlausibleNumber(const Column& column, Dice& dice) {
  const Type& type = column.type;
  const bool is_decimal = type.kind() == Type::kDecimal;
  const bool is_coordinate = Mentions(column, {"latitude", "longitude"});
  uint64_t least = type.is_integer() ? 1 : 0;
  uint64_t span = 1000;
  if (Mentions(column, {"quantity", "qty", "count", "rating"})) span = 10;
  if (Mentions(column, {"percent", "rate", "score", "age"}) || is_coordinate) span = 80;
  if (Mentions(column, {"year"}) && !is_decimal) std::tie(least, span) = std::pair(2000, 26);
  const int whole_digits = is_decimal ? type.precision() - type.scale() : 4;
  if (whole_digits < 3)
    span = std::min<uint64_t>(span, whole_digits == 2 ? 100 : 1 + 9 * whole_digits);
  std::string text = std::to_string(least + dice.Roll(span));
  const int places = is_decimal ? type.scale() : (type.is_float() ? (is_coordinate ? 4 : 2) : 0);
  for (int place = 0; place < std::min(places, 4); ++place) {
    text += fmt::format("{}{}", place == 0 ? "." : "", dice.Roll(10));
  }
  return text;
}

std::string PlausibleList(const Column& column, Dice& dice) {
  const Column item{.name = column.name, .type = column.type.element()};
  const bool nested = item.type.kind() == Type::kList || item.type == Type::kJson;
  Json items = Json::Array();
  for (uint64_t count = 1 + dice.Roll(3); count > 0; --count) {
    const std::string value = PlausibleValue(item, dice);
    items.Append(nested ? Json::Parse(value, "A sample") : Json(value));
  }
  return items.Dump();
}

std::string Written(void (*append)(int64_t, std::string&), int64_t value) {
  std::string text;
  append(value, text);
  return text;
}

// The digits at the end of the text, or before an @.
int64_t TrailingNumber(std::string_view text) {
  text = text.substr(0, text.find('@'));
  const size_t start = text.find_last_not_of("0123456789") + 1;
  return text.size() - start > 15 ? 0 : ParseInt(text.substr(start)).value_or(0);
}

}  // namespace

// SplitMix64. The standard library's distributions differ from one version to the next.
uint64_t Dice::Roll(uint64_t sides) {
  uint64_t bits = state_ += 0x9E37'79B9'7F4A'7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58'476D'1CE4'E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D0'49BB'1331'11EBU;
  return (bits ^ (bits >> 31U)) % sides;
}

std::string PlausibleValue(const Column& column, Dice& dice) {
  const auto roll = [&](uint64_t sides) { return static_cast<int64_t>(dice.Roll(sides)); };
  switch (column.type.kind()) {
    case Type::kText:
      return PlausibleText(column, dice);
    case Type::kBool:
      return roll(2) == 0 ? "true" : "false";
    case Type::kDate:
      return Written(AppendDate, kFirstDay + roll(365));
    case Type::kTime:
      return Written(AppendTime, roll(86'400) * kMicrosPerSecond);
    case Type::kTimestamp:
      return Written(AppendTimestamp,
                     kFirstDay * kMicrosPerDay + roll(365 * 86'400) * kMicrosPerSecond);
    case Type::kList:
      return PlausibleList(column, dice);
    case Type::kBinary:
      return arrow::util::base64_encode(fmt::format("{:08x}", dice.Roll(UINT32_MAX)));
    case Type::kJson:
      return Json::Object({{"level", roll(1'000'000)}}).Dump();
    default:
      return PlausibleNumber(column, dice);
  }
}

bool CanCount(const Column& column) {
  const Type& type = column.type;
  return type.is_number() || type == Type::kText || type == Type::kDate || type == Type::kTimestamp;
}

std::string CountedValue(const Column& column, int64_t number) {
  if (column.type == Type::kDate) return Written(AppendDate, kFirstDay + number - 1);
  if (column.type == Type::kTimestamp) {
    return Written(AppendTimestamp, kFirstDay * kMicrosPerDay + (number - 1) * kMicrosPerMinute);
  }
  if (column.type.is_number()) return std::to_string(number);
  if (Mentions(column, {"mail"})) return fmt::format("user{}@example.com", number);
  return fmt::format("{}-{:06}", Lower(column.name), number);
}

int64_t CountReached(const Column& column, std::string_view value) {
  if (column.type == Type::kText) return TrailingNumber(value);
  if (column.type.is_number()) {
    int64_t whole = 0;
    std::from_chars(value.data(), value.data() + value.size(), whole);
    return whole;
  }
  // A year outside 0000 to 9999 is one that counting never reaches.
  if (value.starts_with('+') || value.starts_with('-')) return 0;
  const int64_t since_first = Instant::Parse(value).micros - kFirstDay * kMicrosPerDay;
  return 1 + since_first / (column.type == Type::kDate ? kMicrosPerDay : kMicrosPerMinute);
}

}  // namespace varve::datasets
