#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>

#include "base/binding.h"
#include "base/calendar.h"
#include "base/clock.h"
#include "base/column.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "base/text.h"

namespace varve {
namespace {

using testing::HasSubstr;

Error Thrown(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return Refusal("nothing_was_thrown", "", "");
}

TEST(Json, KeepsDigitsAndOrder) {
  const std::string text = R"({"z":12345678901234567890123.10,"a":[1e2,-0.0,null,true,"\"\n"]})";
  EXPECT_EQ(Json::Parse(text, "It").Dump(), text);
}

TEST(Json, SaysWhereItGoesWrong) {
  EXPECT_THAT(Thrown([] { Json::Parse("{\n\"a\": 1,\n}", "s.json"); }).message,
              HasSubstr("s.json is not valid JSON: it goes wrong on line 3, at character 1"));
  EXPECT_THAT(Thrown([] { Json::Parse(std::string(100'000, '['), "It"); }).message,
              HasSubstr("levels deep"));
}

TEST(Json, WritesOnlyUtf8) { EXPECT_EQ(Json("a\xFF\x01").Dump(), "\"a\uFFFD\\u0001\""); }

TEST(Binding, LeavesOutWhatIsSparseAndReadsBack) {
  const Column column{.name = "at", .type = Type::kTimestamp, .epoch = EpochUnit::kSeconds};
  EXPECT_EQ(ToJson(column).Dump(), R"({"name":"at","type":"timestamp","epoch":"seconds"})");
  EXPECT_EQ(FromJson<Column>(ToJson(column), "It"), column);
}

TEST(Binding, NamesTheFieldAtFault) {
  const auto refusal = [](std::string_view text) {
    const Error error = Thrown([&] { FromJson<Columns>(Json::Parse(text, "It"), "The list"); });
    return error.message + " " + error.hint;
  };
  EXPECT_THAT(refusal(R"([{"name":"a","type":"text","requried":true}])"),
              HasSubstr("Did you mean required?"));
  EXPECT_THAT(refusal(R"([{"name":"a"}])"), HasSubstr("[0] has no \"type\""));
  EXPECT_THAT(refusal(R"([{"name":1,"type":"text"}])"), HasSubstr("[0].name is 1"));
}

TEST(Type, ReadsEverySpellingAndRefusesOthers) {
  EXPECT_EQ(Type::Parse("List< Decimal(12, 2) >").ToString(), "list<decimal(12,2)>");
  EXPECT_EQ(Type::Parse("date64"), Type::kDate);
  for (const char* text :
       {"", "list", "decimal", "decimal(39,0)", "decimal(2,3)", "list<>", "int"}) {
    EXPECT_EQ(Thrown([&] { Type::Parse(text); }).code, "bad_type") << text;
  }
}

TEST(Names, KeepsValidHeadersAndTransliteratesOthers) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"CustomerId", "CustomerId"},
      {"Order Date", "order_date"},
      {"Währung", "wahrung"},
      {"Order", "order_"},
      {"Цена", "cena"},
      {"2024", "_2024"},
      {"properties.mag", "properties.mag"},
      {"owner.First Name", "owner.first_name"},
      {"No. of items", "no_of_items"},
      {"v1.2", "v1_2"},
      {"%", ""},
  };
  for (const auto& [header, name] : cases) EXPECT_EQ(ColumnNameFor(header), name);
  EXPECT_TRUE(IsColumnName(ColumnNameFor(std::string(1000, 'a') + " b")));
}

TEST(Names, DifferByMoreThanCase) {
  UniqueNames names;
  EXPECT_EQ(names.Claim("fee"), "fee");
  EXPECT_EQ(names.Claim("Fee"), "Fee_2");
  EXPECT_EQ(names.Claim("fee"), "fee_3");
}

TEST(Calendar, AgreesWithTheStandardLibrary) {
  for (int days = -800'000; days < 3'000'000; days += 13) {
    const std::chrono::year_month_day expected{std::chrono::sys_days(std::chrono::days(days))};
    const CivilDate date = CivilFromDays(days);
    ASSERT_EQ(std::chrono::year(date.year) / date.month / date.day, expected);
    ASSERT_EQ(DaysFromCivil(date), days);
  }
  EXPECT_EQ(DaysFromCivil({1900, 2, 29}), std::nullopt);
}

TEST(Instant, ReadsOffsetsAndWritesUtc) {
  EXPECT_EQ(Instant::Parse("2025-03-31").ToString(), "2025-03-31T00:00:00Z");
  EXPECT_EQ(Instant::Parse("2025-03-31 01:30+02:00").ToString(), "2025-03-30T23:30:00Z");
  EXPECT_EQ(Instant::Parse("1969-12-31T23:59:59.5Z").micros, -500'000);
  EXPECT_EQ(Instant{-1}.ToString(), "1969-12-31T23:59:59.999999Z");
  for (const char* text : {"", "2025-02-30", "2025-03-31T24:00", "yesterday", "2025-03-31x"}) {
    EXPECT_EQ(Thrown([&] { Instant::Parse(text); }).blame, Blame::kUsage) << text;
  }
}

TEST(Text, ShortensBetweenCharactersAndGroupsDigits) {
  EXPECT_EQ(Shorten("äöü", 3), "ä…");
  EXPECT_EQ(Grouped(-123'456), "-123,456");
  EXPECT_EQ(Counted(1, "row"), "1 row");
}

auto Numbers(int count, int first_failing = INT32_MAX) {
  return [=, next = 0] mutable -> Task<int> {
    if (next == count) return nullptr;
    return [=, number = next++] {
      if (number >= first_failing) throw Refusal(std::to_string(number), "", "");
      return number;
    };
  };
}

TEST(Pipeline, FinishesInOrderAndRunsWhatFollows) {
  std::vector<int> finished;
  std::atomic<int> followed = 0;
  RunInOrder(Numbers(5'000), [&](int number) -> Task<void> {
    finished.push_back(number);
    return [&] { ++followed; };
  });
  EXPECT_EQ(finished.size(), 5'000);
  EXPECT_TRUE(std::ranges::is_sorted(finished));
  EXPECT_EQ(followed, 5'000);
}

TEST(Pipeline, StopsAtTheEarliestFailure) {
  for (int round = 0; round < 200; ++round) {
    int finished = 0;
    EXPECT_EQ(Thrown([&] { RunInOrder(Numbers(100, 40), [&](int) { ++finished; }); }).code, "40");
    EXPECT_EQ(finished, 40);
  }
}

}  // namespace
}  // namespace varve
