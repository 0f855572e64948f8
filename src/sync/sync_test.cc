#include <gmock/gmock.h>

#include "base/error.h"
#include "base/limits.h"
#include "sync/json_path.h"
#include "sync/records.h"

namespace varve::sync {
namespace {

std::string Picked(const char* path) {
  return JsonPath(path)
      .Pick(Json::Parse(R"({"a": {"b c": [1, 2.50, 3], "x.y": 4}, "l": [{"n": 1}, {}, {"n": 3}]})",
                        ""))
      .Dump();
}

TEST(JsonPathTest, PicksValues) {
  EXPECT_EQ(Picked("$.a['b c'][1]"), "2.50");
  EXPECT_EQ(Picked("a[\"b c\"][-1]"), "3");
  EXPECT_EQ(Picked("$['a']['x.y']"), "4");
  EXPECT_EQ(Picked("$.l[*].n"), "[1,3]");
  EXPECT_EQ(Picked("$.l[3]"), "null");
  EXPECT_EQ(Picked("$.a.missing.deeper"), "null");
}

TEST(JsonPathTest, RefusesWhatItDoesNotRead) {
  for (const char* path : {"", "$..a", "$.a[?(@.b)]", "$.a[1:2]", "$.a[", "$['a", "$a", "$.a."}) {
    EXPECT_THROW(JsonPath{path}, Error) << path;
  }
}

TEST(RecordsTest, GivesBackWhatHasSpilled) {
  Records records;
  const auto text = [](size_t index) {
    return std::string(limits::kMiB, static_cast<char>('a' + index % 26));
  };
  for (size_t i = 0; i < 40; ++i) records.Add(text(i));
  records.Replace(3, "{}");
  for (size_t i = 0; i < 40; ++i) EXPECT_TRUE(records.Text(i) == (i == 3 ? "{}" : text(i))) << i;
}

}  // namespace
}  // namespace varve::sync
