#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/limits.h"
#include "formats/json_text.h"
#include "formats/test_source.h"

namespace varve::formats {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string Read(std::string_view json, const ReadOptions& options = {},
                 const Columns& known = {}) {
  return Outcome(InputOf("f.json", json), options, known);
}

TEST(JsonTextTest, EqualValuesHaveOneSpelling) {
  const Cases cases = {
      {R"( { "b" : [ 1.10 , null ] , "a" : { "z" : true , "" : { } } } )",
       R"({"a":{"":{},"z":true},"b":[1.10,null]})"},
      {R"({"\u0062":"\u00e9\/\n","a":"\ud83d\ude00"})", R"({"a":"😀","b":"é/\n"})"},
      {"123456789012345678901234567890e-999 ", "123456789012345678901234567890e-999"},
      {R"("")", R"("")"},
  };
  for (const auto& [json, canonical] : cases) EXPECT_EQ(CanonicalJson(json), canonical);
}

TEST(JsonTextTest, AnythingElseIsNotJson) {
  for (const char* text :
       {"",         "1 2",         "1,2",      "1],[2",      "[1,]",         "[1",
        "]",        "01",          "1.",       "-",          "+1",           "NaN",
        "nul",      "truex",       "'a'",      R"("a)",      R"("\x")",      R"("\ud800")",
        R"({"a"})", R"({"a":1,})", R"({a:1})", R"(["a":1])", R"({"a":[1}})", "\"\xff\""}) {
    EXPECT_EQ(CanonicalJson(text), std::nullopt) << text;
  }
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_NE(CanonicalJson(nested(limits::kJsonDepth)), std::nullopt);
  EXPECT_EQ(CanonicalJson(nested(limits::kJsonDepth + 1)), std::nullopt);
}

TEST(JsonTextTest, SplitsAnArrayIntoCells) {
  std::vector<std::pair<CellKind, std::string>> items;
  ASSERT_TRUE(SplitJsonArray(R"([1.0, "a\tb", null, false, {"b":1, "a":2}])", items));
  EXPECT_EQ(items, (decltype(items){{CellKind::kNumber, "1.0"},
                                    {CellKind::kString, "a\tb"},
                                    {CellKind::kBlank, ""},
                                    {CellKind::kBool, "false"},
                                    {CellKind::kNested, R"({"a":2,"b":1})"}}));
  EXPECT_FALSE(SplitJsonArray("{}", items));
  EXPECT_FALSE(SplitJsonArray("[1] 2", items));
}

TEST(JsonSourceTest, FindsTheRecordsInEveryLayout) {
  for (const char* json : {
           R"([{"a":1},{"a":2}])",
           "\xef\xbb\xbf{\"a\":1}\r\n\r\n{\"a\":2}\r\n",
           "{\n  \"a\": 1\n}\n{\n  \"a\": 2\n}",
           R"([{"a":1}] [] [{"a":2}])",
           "\x1e{\"a\":1}\n\x1e{\"a\":2}\n",
           R"({"count":2,"tags":["x"],"errors":[],"result":{"rows":[{"a":1},{"a":2}]},"z":0})",
       }) {
    EXPECT_EQ(Read(json), "a=1 | a=2") << json;
  }
  EXPECT_EQ(Read(R"({"a":1,"tags":[]})"), "a=1 tags=[]");
  EXPECT_EQ(Read("[]"), "");
  EXPECT_EQ(Read(R"({"type":"FeatureCollection","features":[]})", {}, {{.name = "type"}}), "");
}

TEST(JsonSourceTest, ARecordMayHoldAList) {
  const std::string order = R"({"id":1,"items":[{"sku":"x"}]})";
  const std::string whole = R"(id=1 items=[{"sku":"x"}])";
  EXPECT_EQ(Read(order), "sku='x'");
  EXPECT_EQ(Read(order + "\n" + order), whole + " | " + whole);
  EXPECT_EQ(Outcome(InputOf("f.jsonl", order)), whole);
  EXPECT_EQ(Read(order, {}, {{.name = "id"}}), whole);
  EXPECT_EQ(Read(R"({"type":"all","features":[{"type":"one","geometry":null,"p":{"mag":2}}]})", {},
                 {{.name = "type"}}),
            "type='one' p.mag=2");
}

TEST(JsonSourceTest, SeveralListsNeedTheFlag) {
  const std::string json = R"({"links":[{"to":0}],"a.b":{"c":[{"n":1},{"n":2}]}})";
  const auto cure = testing::Field(&Error::flags, testing::ElementsAre("--records", "a.b.c"));
  EXPECT_THAT([&] { OpenSource(InputOf("f", json), {{}, {}}); }, testing::Throws<Error>(cure));
  EXPECT_EQ(Read(json, {.records = "a.b.c"}), "n=1 | n=2");
  EXPECT_EQ(Read(json + json, {.records = "links"}), "to=0 | to=0");
  EXPECT_THAT(Read(json, {.records = "a"}), StartsWith("records_not_found"));
}

TEST(JsonSourceTest, ValuesKeepTheirSpelling) {
  const Cases cases = {
      {R"({"n":1.10,"big":123456789012345678901234567890,"e":-1E+400})",
       "n=1.10 big=123456789012345678901234567890 e=-1E+400"},
      {R"({"s":"a\"\u00e9","empty":"","t":true,"none":null})", "s='a\"é' empty='' t=true"},
      {R"({"a":NaN,"b":-Infinity,"c":[Infinity]})", R"(a=NaN b=-Infinity c=["Infinity"])"},
      {R"({"a":{"b":{"c":1},"d":[2, {"z":1,"y":2}]},"e":{}})",
       R"(a.b.c=1 a.d=[2,{"y":2,"z":1}] e={})"},
      {R"({"_extra":{"b":1,"a":{"c":2}}})", R"(_extra={"a":{"c":2},"b":1})"},
      {R"({"a":1,"a":1})", "a=1"},
      {R"({"a":1,"a":2})", "!line 1 gives the field a two different values"},
      {R"({"a.b":1,"a":{"b":2}})", "!line 1 gives the field a.b two different values"},
      {R"({"a.b":1},{"a":{"b":2}},{"a":null},{})", "a.b=1 | a.b=2 |  | "},
      {"{\"a\":1},\n7", "a=1 | !line 2 is not a JSON object, as each record must be"},
  };
  for (const auto& [records, shown] : cases) EXPECT_EQ(Read("[" + records + "]"), shown);
}

TEST(JsonSourceTest, AJsonColumnStaysWhole) {
  const std::string json = R"([{"Raw Data":{"b":1,"a":2}},{"Raw Data":"x"},{"Raw Data":null}])";
  const std::string whole = R"(Raw Data={"a":2,"b":1} | Raw Data="x" | )";
  EXPECT_EQ(Read(json, {}, {{.name = "raw_data", .type = Type::kJson}}), whole);
  EXPECT_EQ(Read(json, {.types = {{"Raw Data", Type::kJson}}}), whole);
  // An empty object made the column `a`, which must not swallow what belongs to `a.b`.
  EXPECT_EQ(Read(R"([{"a":{}},{"a":{"b":1}}])", {},
                 {{.name = "a", .type = Type::kJson}, {.name = "a.b"}}),
            "a={} | a.b=1");
}

TEST(JsonSourceTest, BadJsonIsRefusedByLine) {
  const Cases cases = {
      {"{\"a\":1}\r\n{\"a\":tru}\r\n", "on line 2: a value"},
      {"[{\"a\":1,\n\"b\":2\n\"c\":3}]", "on line 3: a comma"},
      {"[{\"a\":1}\n{\"a\":2}]", "on line 2: a comma"},
      {"[{\"a\":1},\n]", "on line 2: there is a `]`"},
      {"{\"a\":1}\n{\"a\":\"x}\n{\"a\":3}\n", "on line 2: a string is not closed"},
      {"{\"a\":1}\n{\"a\":\"\\ud800\"}\n", "on line 2: a string has an escape"},
      {"{\"a\":1}\n{\"a\":2\n{\"a\":3}\n", "starts on line 2 is closed"},
      {"\n[{\"a\":1},", "starts on line 2 is closed"},
      {"{\"a\":1}\nEOF\n", "on line 2: `EOF` is not a record"},
      {"[{'a':1}]", "on line 1"},
      {" \n", "is empty"},
  };
  for (const auto& [json, message] : cases) EXPECT_THAT(Read(json), HasSubstr(message)) << json;
}

TEST(JsonSourceTest, RefusesWhatPassesALimit) {
  EXPECT_THAT(Read("{\"a\":" + std::string(100'000, '[')), StartsWith("nested_too_deeply"));
  EXPECT_THAT(Read("[{\"a\":\"" + std::string(limits::kCellBytes + 1, 'x') + "\"}]"),
              StartsWith("cell_too_large"));
  EXPECT_THAT(Read("[{\"a\":\"" + std::string(limits::kRecordBytes, 'x')),
              StartsWith("record_too_large"));
  std::string wide;
  for (int i = 0; i < 3000; ++i) wide += "{\"k" + std::to_string(i) + "\":1}\n";
  EXPECT_THAT(Read(wide), StartsWith("too_many_columns"));
}

TEST(JsonSourceTest, NoBufferOrBlockEndChangesARecord) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  std::string json;
  std::vector<std::string> expected;
  for (int row = 0; row < 30'000; ++row) {
    std::string text;
    for (size_t size = random() % 40; size > 0; --size) text += "\\\"{}[],\nx"[random() % 9];
    json += "{\"s\":";
    AppendJsonString(text, json);
    json += "}\r\n";
    expected.push_back("s='" + text + "'");
  }
  expected.emplace_back("!line 30001 is not a JSON object, as each record must be");
  EXPECT_TRUE(RecordsOf(*OpenSource(InputOf("f", json + "0"), {{}, {}})) == expected);
}

}  // namespace
}  // namespace varve::formats
