#include <gmock/gmock.h>

#include "connectors/endpoint.h"
#include "connectors/postgres/changes.h"
#include "connectors/postgres/values.h"

namespace varve::connectors {
namespace {

using namespace std::string_literals;

TEST(LocationTest, MovesThePasswordOut) {
  Secrets secrets;
  const Location location =
      Location::Parse("postgres://a%40b:p@ss%2F@[::1]:6543/my%20db?sslmode=require", secrets);
  EXPECT_EQ(secrets.password, "p@ss/");
  EXPECT_EQ(location.url, "postgres://a%40b@[::1]:6543/my%20db?sslmode=require");
  EXPECT_EQ(location.user, "a@b");
  EXPECT_EQ(location.server().host, "::1");
  EXPECT_EQ(location.server().port, 6543);
  EXPECT_EQ(location.path, "my db");
  EXPECT_EQ(Location::Parse("kafka://a,b:1", secrets).server().port, 9092);
  EXPECT_EQ(Location::Parse("https://me:x@h/p@q", secrets).WebAddress(), "https://h/p@q");
}

TEST(LocationTest, NeverQuotesAnAddressThatItRefuses) {
  for (const char* text : {"ftp://u:hunter2@h", "mysql://u:hunter2/x@h",
                           "postgresql://h/d?password=hunter2", "postgresql://u:hunter2@/d"}) {
    try {
      Secrets secrets;
      Location::Parse(text, secrets);
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      EXPECT_FALSE((error.message + error.hint).contains("hunter2")) << text;
    }
  }
}

TEST(EndpointTest, TakesSecretsOutOfASourcesWords) {
  const Endpoint endpoint{.location = {.path = "db"},
                          .secrets = {.password = "a b", .headers = {{"Key", "k3y"}}}};
  EXPECT_EQ(endpoint.Unreachable("no a b,\n\ta%20b or k3y.").message,
            "db cannot be reached: no [secret], [secret] or [secret].");
}

TEST(PostgresValuesTest, RespellsArrays) {
  std::string scratch;
  EXPECT_EQ(
      postgres::Respelled(R"({a,"b,\"c\\",NULL,"NULL",""})", Type::List(Type::kText), scratch),
      R"(["a","b,\"c\\",null,"NULL",""])");
  EXPECT_EQ(postgres::Respelled("{}", Type::List(Type::kBool), scratch), "[]");
}

TEST(DecoderTest, RefusesEveryMessageThatIsCutShort) {
  const std::string envelope = "w" + std::string(24, '\0');
  const std::string columns = envelope + "R\0\0\0\1s\0t\0d\0\2\1id\0"s + std::string(8, '\0') +
                              "\0big\0"s + std::string(8, '\0');
  const std::string update = envelope + "U\0\0\0\1K\0\2t\0\0\0\0011nN\0\2t\0\0\0\0012u"s;
  postgres::Decoder decoder;
  EXPECT_THROW(decoder.Decode(update), Error);
  decoder.Decode(columns);
  const postgres::Change change = decoder.Decode(update);
  EXPECT_EQ(change.before->at("id").text, "1");
  EXPECT_EQ(change.after.at("id").text, "2");
  EXPECT_TRUE(change.after.at("big").is_withheld);
  for (const std::string& message : {columns, update}) {
    for (size_t size = 0; size < message.size(); ++size)
      EXPECT_THROW(decoder.Decode(message.substr(0, size)), Error) << size;
  }
}

}  // namespace
}  // namespace varve::connectors
