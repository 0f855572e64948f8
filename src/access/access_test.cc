#include <gtest/gtest.h>

#include "access/collections.h"
#include "access/credentials.h"
#include "access/secrets.h"
#include "access/throttle.h"
#include "base/calendar.h"
#include "base/limits.h"

namespace varve::access {
namespace {

std::string CodeOf(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const Error& error) {
    return error.code;
  }
}

Instant Second(int64_t second) { return {second * kMicrosPerSecond}; }

class ThrottleTest : public testing::Test {
 public:
  std::string Attempt(const std::string& name, const std::string& address, int64_t second) {
    return CodeOf([&] { CountSignIn(catalog, name, address, Second(second)); });
  }

  catalog::Catalog catalog{[](bool) { return nullptr; }};
};

TEST_F(ThrottleTest, HoldsANameFromAnyAddressForAMinute) {
  for (int i = 0; i < limits::kFailedSignInsPerName; ++i)
    EXPECT_EQ(Attempt("Editor", std::to_string(i), 100), "");
  EXPECT_EQ(Attempt("editor", "elsewhere", 159), "throttled");
  EXPECT_EQ(Attempt("viewer", "elsewhere", 159), "");
  EXPECT_EQ(Attempt("editor", "elsewhere", 160), "");
}

TEST_F(ThrottleTest, HoldsAnAddressWhoseOwnSignInsSucceed) {
  for (int i = 0; i < limits::kFailedSignInsPerAddress; ++i) {
    EXPECT_EQ(Attempt("own", "here", 100), "");
    ForgiveSignIn(catalog, "own", "here");
    EXPECT_EQ(Attempt(std::to_string(i), "here", 100), "");
  }
  EXPECT_EQ(Attempt("another", "here", 100), "throttled");
}

TEST(SecretsTest, MatchesOnlyThePasswordThatWasHashed) {
  const std::string hash = HashPassword("correct horse");
  EXPECT_TRUE(PasswordMatches(hash, "correct horse"));
  EXPECT_FALSE(PasswordMatches(hash, "correct horse "));
  EXPECT_FALSE(PasswordMatches("", ""));
  EXPECT_EQ(CodeOf([] { HashPassword("short"); }), "bad_password");
}

class AccessTest : public testing::Test {
 public:
  std::string Save(const std::string& id, const std::string& parent_id) {
    return CodeOf([&] { SaveCollection(catalog, {.id = id, .parent_id = parent_id, .name = id}); });
  }

  catalog::Catalog catalog{[](bool) { return nullptr; }};
};

TEST_F(AccessTest, ACredentialEndsAtItsMoment) {
  Credential key{.id = "1", .means = Means::kPersonal, .expires_at = Second(10)};
  const std::string secret = Issue(catalog, key);
  EXPECT_TRUE(Recognise(catalog, secret, Second(9)));
  EXPECT_FALSE(Recognise(catalog, secret, Second(10)));
  EXPECT_FALSE(Recognise(catalog, key.hash, Second(9)));
}

TEST_F(AccessTest, TheTreeHasNoLoopAndOnlySoManyLevels) {
  std::string deepest;
  for (size_t level = 0; level < limits::kCollectionDepth; ++level) {
    EXPECT_EQ(Save(std::to_string(level), deepest), "");
    deepest = std::to_string(level);
  }
  EXPECT_EQ(Save("deeper", deepest), "bad_move");
  EXPECT_EQ(Save("0", "5"), "bad_move");
  EXPECT_EQ(Save("other", ""), "");
  EXPECT_EQ(Save("0", "other"), "bad_move");
  EXPECT_EQ(Save("1", "other"), "");
}

}  // namespace
}  // namespace varve::access
