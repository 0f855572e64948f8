#include <arrow/array/array_base.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "base/calendar.h"
#include "base/cells.h"
#include "base/error.h"
#include "formats/values/parse_cells.h"
#include "formats/values/plain.h"

namespace varve::formats {
namespace {

constexpr Mark kPoint = Mark::kPoint;

Parsed ParseOne(std::string_view text, const Column& column, const Forms& forms = {}) {
  const Cell cell{text.data(), static_cast<uint32_t>(text.size()), CellKind::kQuoted};
  return ParseCells({&cell, 1}, column, forms);
}

// The value, or why there is none.
std::string Read(std::string_view text, const Column& column, const Forms& forms) {
  const Parsed parsed = ParseOne(text, column, forms);
  if (!parsed.faults.empty()) return parsed.faults.front().detail;
  return parsed.values->IsNull(0) ? "blank" : CellText(*parsed.values, 0, column.type);
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void Expect(const Column& column, const Forms& forms, Cases cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(Read(text, column, forms), expected) << text;
}

void Expect(std::string_view type, Cases cases) {
  Expect({.type = Type::Parse(type)}, {.mark = kPoint, .null_markers = true}, cases);
}

TEST(Values, WholeNumbersAreExact) {
  Expect("int64", {{"1.0", "1"},
                   {"1e3", "1000"},
                   {" +7 ", "7"},
                   {"007", "7"},
                   {"-0", "0"},
                   {"1,234,567", "1234567"},
                   {"12,34,567", "1234567"},
                   {"1'200", "1200"},
                   {"1\u202F200", "1200"},
                   {"(12)", "-12"},
                   {"12-", "-12"},
                   {"−１２", "-12"},
                   {"9007199254740993", "9007199254740993"},
                   {"-9223372036854775808", "-9223372036854775808"},
                   {"9223372036854775808", "is outside the range of int64"},
                   {"18446744073709551617", "is outside the range of int64"},
                   {"1.5", "is not a whole number"},
                   {"1,23", "is not a number where the decimal mark is a point"},
                   {"12 34", "is not a number"},
                   {"--1", "is not a number"},
                   {"1e", "is not a number"},
                   {"n/a", "blank"},
                   {"", "blank"},
                   {"  ", "blank"}});
  Expect("int16", {{"-32768", "-32768"}, {"32768", "is outside the range of int16"}});
  Expect({.type = Type::kInt64, .guessed = true}, {},
         {{"00417", "looks like a code, whose spelling a number column would lose"}});
}

TEST(Values, DecimalsAreNeverRounded) {
  Expect("decimal(22,2)", {{"12345678901234567890", "12345678901234567890.00"},
                           {"1.500", "1.50"},
                           {"-.5", "-0.50"},
                           {"1.2345E+02", "123.45"},
                           {"1.005", "has 3 decimal places; the column keeps 2"}});
  Expect("decimal(4,2)",
         {{"99.99", "99.99"}, {"100.00", "has 3 digits before the point; the column keeps 2"}});
  Expect({.type = Type::Decimal(9, 2)}, {.mark = Mark::kComma, .currency = 2},
         {{"1.234,5", "1234.50"},
          {"-1 234,56 €", "-1234.56"},
          {"$1", "has a currency sign that may not be the column's"},
          {"5%", "is a percentage, and the column does not say whether 50% is 50 or 0.5"}});
}

TEST(Values, AFloatMustGiveItsValueBack) {
  Expect("float64", {{"0.1", "0.1"},
                     {"0.10000000000000001", "0.1"},
                     {"-0.0", "-0.0"},
                     {"5e-324", "5e-324"},
                     {"5.684341886080802e-14", "5.684341886080802e-14"},
                     {"nan", "NaN"},
                     {"-inf", "-Infinity"},
                     {"9007199254740993", "is more than float64 can hold exactly"},
                     {"0.10000000000000002000001", "is more than float64 can hold exactly"},
                     {"1e999", "is more than float64 can hold exactly"},
                     {"1e-999", "is more than float64 can hold exactly"}});
  Expect("float32", {{"0.1", "0.1"}, {"16777217", "is more than float32 can hold exactly"}});
}

TEST(Values, DatesInEverySpelling) {
  for (const std::string_view text :
       {"2024-03-09", "2024/3/9", "20240309", "2024-069", "2024-W10-6", "09.03.2024", "09.03.24",
        "9 Mar 2024", "09-MAR-24", "March 9th, 2024", "Sat, 9 Mar 2024", "2024-03-09T00:00:00Z"}) {
    EXPECT_EQ(Read(text, {.type = Type::kDate}, {}), "2024-03-09") << text;
  }
  Expect("date", {{"2023-02-30", "is not in the calendar"},
                  {"2024-W54-1", "is not in the calendar"},
                  {"03/04/2025", "could be day-first or month-first"},
                  {"45360", "is a number, not a date"},
                  {"2024-03-09 08:00", "has a time of day; the column keeps dates"}});
  Expect(
      {.type = Type::kDate}, {.date_order = DateOrder::kMonthFirst},
      {{"03/04/2025", "2025-03-04"}, {"13/04/2025", "is not a date where the month comes first"}});
  Expect({.type = Type::kDate}, {.date_format = DateFormat::Parse("%Y-%d-%m")},
         {{"2024-09-03", "2024-03-09"}});
  Expect({.type = Type::kDate}, {.date_format = DateFormat::Parse("ymd")},
         {{"24/03/09", "2024-03-09"}});
  EXPECT_THROW(DateFormat::Parse("%d/%m"), Error);
}

TEST(Values, TimestampsAreInstants) {
  for (const std::string_view text :
       {"2024-03-09T06:40Z", "2024-03-09 06:40:00", "2024-03-09T07:40:00+01:00", "20240309T064000Z",
        "2024-03-09 01:10-0530", "2024-03-09 06:40:00.000000000 UTC", "Mar 9, 2024 6:40 am",
        "Sat, 09 Mar 2024 06:40:00 GMT"}) {
    EXPECT_EQ(Read(text, {.type = Type::kTimestamp}, {}), "2024-03-09T06:40:00Z") << text;
  }
  Expect("timestamp",
         {{"2024-03-09", "2024-03-09T00:00:00Z"},
          {"2024-03-09T24:00", "2024-03-10T00:00:00Z"},
          {"2024-03-09T06:40:61", "has a time of day that does not exist"},
          {"2024-03-09T06:40:00.1234567", "is finer than the microsecond that the column keeps"},
          {"+999999-01-01", "is too far from the present for the column"}});
  Expect({.type = Type::kTimestamp, .epoch = EpochUnit::kMilliseconds}, {},
         {{"1500", "1970-01-01T00:00:01.500Z"}, {"1970-01-02", "1970-01-02T00:00:00Z"}});
  Expect("time", {{"12:05 AM", "00:05:00"},
                  {"5pm", "17:00:00"},
                  {"08:00:00.25", "08:00:00.250"},
                  {"24:00", "has a time of day that does not exist"}});
}

TEST(Values, AZoneRefusesTimesThatItSkipsOrRepeats) {
  const Column berlin{.type = Type::kTimestamp, .zone = "Europe/Berlin"};
  Expect(berlin, {},
         {{"2024-07-01 12:00:00", "2024-07-01T10:00:00Z"},
          {"2024-01-01", "2023-12-31T23:00:00Z"},
          {"2024-03-31 03:00:00", "2024-03-31T01:00:00Z"},
          {"2024-03-31 02:30:00", "is a time that Europe/Berlin skips when its clocks change"},
          {"2024-10-27 02:30:00", "is a time that Europe/Berlin repeats when its clocks change"}});
  Expect(berlin, {.ambiguous_time = AmbiguousTime::kEarlier},
         {{"2024-03-31 02:30:00", "2024-03-31T00:30:00Z"},
          {"2024-10-27 02:30:00", "2024-10-27T00:30:00Z"}});
  Expect(berlin, {.ambiguous_time = AmbiguousTime::kLater},
         {{"2024-10-27 02:30:00", "2024-10-27T01:30:00Z"}});
  EXPECT_FALSE(IsTimeZone("Europe/Atlantis"));
}

TEST(Values, TheOtherTypes) {
  Expect("bool",
         {{"YES", "true"}, {"False", "false"}, {"0", "false"}, {"talse", "is not true or false"}});
  Expect("text", {{" NA ", " NA "}, {"", ""}});
  Expect("binary", {{"AP8=", "AP8="}, {"", ""}, {"a*b", "is not base64"}});
  Expect("json", {{R"({"b": 1.10, "a": []})", R"({"a":[],"b":1.10})"},
                  {"null", "blank"},
                  {"{", "is not JSON"}});
  Expect("list<list<int64>>",
         {{R"([[1, null], [], ["9007199254740993"]])", R"([[1,null],[],["9007199254740993"]])"},
          {"1", "is not a list, written as in JSON"}});
  Expect("list<int64>", {{"[1, 1.5]", "holds 1.5, which is not a whole number"}});
}

TEST(Values, WhatIsWrittenReadsBack) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const auto expect_same = [](const std::string& text, const Type& type) {
    ASSERT_EQ(Read(text, {.type = type}, {}), text);
  };
  for (int i = 0; i < 3000; ++i) {
    const auto bits = static_cast<int64_t>(random()) >> (random() % 64);
    std::string text;
    AppendTimestamp(bits, text);
    expect_same(text, Type::kTimestamp);
    text.clear();
    AppendDate(static_cast<int32_t>(bits), text);
    expect_same(text, Type::kDate);
    expect_same(std::to_string(bits), Type::kInt64);
    const auto number = std::bit_cast<double>(random());
    const std::string written = Read(fmt::format("{:.17g}", number), {.type = Type::kFloat64}, {});
    if (number == number) {
      ASSERT_EQ(std::strtod(written.c_str(), nullptr), number) << written;
    }
    expect_same(written, Type::kFloat64);
    const std::string plain = fmt::format("{}.{}", bits % 10'000'000, random() % 100'000'000);
    ASSERT_EQ(std::strtod(Read(plain, {.type = Type::kFloat64}, {}).c_str(), nullptr),
              std::strtod(plain.c_str(), nullptr));
  }
}

TEST(Values, TheQuickReadersOfNumbersAgree) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (int i = 0; i < 50'000; ++i) {
    std::string around(40, ' ');
    for (char& c : around) c = "012345678901234567890099.-:/\xB5"[random() % 29];
    const std::string_view text = std::string_view(around).substr(random() % 20, random() % 19);
    PlainNumber slow;
    PlainNumber quick;
    const bool is_number = ReadPlainNumber(text, '.', slow);
    ASSERT_EQ(ReadPlainNumber(text, around, '.', quick), is_number) << text;
    ASSERT_TRUE(!is_number || (quick.unscaled() == slow.unscaled() && quick.places == slow.places &&
                               quick.digits == slow.digits))
        << text;
  }
}

TEST(Convert, LosesNothing) {
  const auto convert = [](std::string_view text, std::string_view from, std::string_view to) {
    const Column source{.type = Type::Parse(from)};
    const Column target{.type = Type::Parse(to)};
    const Converted converted = Convert(ParseOne(text, source).values, source.type, target);
    return converted.faults.empty() ? CellText(*converted.values, 0, target.type) : "fault";
  };
  EXPECT_EQ(convert("12.50", "decimal(18,2)", "float64"), "12.5");
  EXPECT_EQ(convert("12.50", "decimal(18,2)", "text"), "12.50");
  EXPECT_EQ(convert("2.0", "float64", "int16"), "2");
  EXPECT_EQ(convert("2024-03-09", "date", "timestamp"), "2024-03-09T00:00:00Z");
  EXPECT_EQ(convert("2024-03-09", "date", "json"), R"("2024-03-09")");
  EXPECT_EQ(convert("[1]", "list<int64>", "list<float64>"), "[1.0]");
  EXPECT_EQ(convert("9007199254740993", "int64", "float64"), "fault");
  EXPECT_EQ(convert("NaN", "float64", "int64"), "fault");
  EXPECT_EQ(convert("NA", "text", "int64"), "fault");
  EXPECT_EQ(convert("1,234", "text", "int64"), "fault");
}

}  // namespace
}  // namespace varve::formats
