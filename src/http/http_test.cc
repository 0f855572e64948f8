#include <gmock/gmock.h>

#include "base/binding.h"
#include "http/api/route.h"
#include "http/wire/statuses.h"
#include "net/address.h"
#include "net/networks.h"

namespace varve::http {
namespace {

struct Sample {
  std::string name;
  int64_t count = 0;
  bool loud = false;
  std::vector<std::string> words;
  std::map<std::string, int64_t> at;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name"});
    field(self.count, {"count"});
    field(self.loud, {"loud"});
    field(self.words, {"words"});
    field(self.at, {"at"});
  }
};

operations::Operation OperationAt(std::string_view route) {
  return {.description = {.route = route}, .request = ShapeOf<Sample>()};
}

TEST(Route, GivesBackWhatTheClientPutIn) {
  const Sample sample{"a/b ?#%+é", -3, true, {"x,y", "", "&=+ "}, {{"k", 1}, {"l m", 2}}};
  for (const char* text : {"GET /things/{name}", "POST /things/{name}/parts/{count}"}) {
    const operations::Operation operation = OperationAt(text);
    const Route route(operation);
    const net::Target target = net::Target::Parse(route.TargetFor(ToJson(sample)));
    ASSERT_TRUE(route.Fits(target));
    const Json body = route.TakesJson() ? route.BodyFor(ToJson(sample)) : Json::Object();
    EXPECT_EQ(ToJson(FromJson<Sample>(route.RequestOf(target, body), "It")), ToJson(sample));
  }
}

TEST(Route, APlainWordComesBeforeAField) {
  const operations::Operation plain = OperationAt("GET /things/mine/{name}");
  const operations::Operation open = OperationAt("GET /things/{name}/parts");
  EXPECT_TRUE(Route(plain).IsMoreLiteralThan(Route(open)));
  EXPECT_FALSE(Route(open).IsMoreLiteralThan(Route(plain)));
}

TEST(Url, IsWrittenAsABrowserWould) {
  EXPECT_EQ(net::Url::Parse("https://Data.Example:443/")->Origin(), "https://data.example");
  EXPECT_EQ(net::Url::Parse("http://[::1]:8740")->Origin(), "http://[::1]:8740");
  EXPECT_EQ(net::Url::Parse("http://a/b?c")->rest, "/b?c");
  for (const char* text : {"a", "ftp://a", "http://", "http://a:", "http://a:0", "http://a:65536",
                           "http://a@b", "http://a:1@b", "http://::1", "http://a b"}) {
    EXPECT_FALSE(net::Url::Parse(text)) << text;
  }
}

TEST(Networks, HoldTheirAddresses) {
  EXPECT_TRUE(net::IsInNetwork("172.31.0.9", "172.16.0.0/12"));
  EXPECT_FALSE(net::IsInNetwork("172.32.0.9", "172.16.0.0/12"));
  EXPECT_TRUE(net::IsInNetwork("fd00::7", "fc00::/7"));
  EXPECT_FALSE(net::IsInNetwork("::1", "0.0.0.0/0"));
  for (const char* text : {"", "a", "1", "1.2.3", "1.2.3.4/", "1.2.3.4/33", "::/129"}) {
    EXPECT_FALSE(net::IsNetwork(text)) << text;
  }
}

TEST(Statuses, ABlameSurvivesTheJourney) {
  for (const Error& error : {UsageError("A.", "B."), Refusal("bad_sql", "A.", "B."),
                             Refusal("bad_field", "A.", "B."), SystemFailure("write", ENOSPC)}) {
    const Json sent = Json::Parse(ErrorResponse(error).body, "It");
    EXPECT_EQ(ErrorFrom(sent["error"]).blame, error.blame) << error.code;
  }
}

}  // namespace
}  // namespace varve::http
