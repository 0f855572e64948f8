#include <gmock/gmock.h>

#include "net/links.h"
#include "net/reach.h"

namespace varve::net {
namespace {

TEST(ReachTest, KeepsPrivateAddressesForAdmins) {
  for (const char* address :
       {"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.255.255", "192.168.0.1", "169.254.10.1",
        "100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1",
        "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"}) {
    EXPECT_FALSE(Reach().Permits("host", address)) << address;
    EXPECT_TRUE(Reach{.is_admins = true}.Permits("host", address)) << address;
  }
  for (const char* address : {"203.0.113.7", "172.32.0.1", "100.128.0.1", "2001:db8::1"}) {
    EXPECT_TRUE(Reach().Permits("host", address)) << address;
  }
  EXPECT_FALSE(Reach{.is_admins = true}.Permits("host", ""));
}

TEST(ReachTest, HoldsEveryoneToAList) {
  for (const bool is_admins : {false, true}) {
    const Reach reach{{"10.1.0.0/16", "db.example.org", "*.example.com"}, is_admins};
    EXPECT_TRUE(reach.Permits("any", "10.1.9.9"));
    EXPECT_FALSE(reach.Permits("any", "10.2.9.9"));
    EXPECT_FALSE(reach.Permits("any", "203.0.113.7"));
    EXPECT_TRUE(reach.Permits("DB.example.org", "10.7.7.7"));
    EXPECT_TRUE(reach.Permits("api.example.com", "203.0.113.7"));
    EXPECT_FALSE(reach.Permits("badexample.com", "203.0.113.7"));
    EXPECT_EQ(reach.Permits("api.example.com", "10.7.7.7"), is_admins);
  }
}

TEST(LinksTest, FindsTheNextPage) {
  EXPECT_EQ(
      NextLink(
          {{"link",
            R"(<a?x=1,2>; rel="prev", <b>; title="x, rel=next"; rel=last, <c>; REL="first next")"}}),
      "c");
  EXPECT_EQ(NextLink({{"Link", "<a>; rel=prev"}, {"Link", "<b>;rel=next"}}), "b");
  EXPECT_EQ(NextLink({{"Link", "<a>; rel=nextish"}, {"Other", "<b>; rel=next"}}), "");
}

TEST(LinksTest, ResolvesAndSetsParameters) {
  EXPECT_EQ(ResolveAgainst("http://h/a/b?x=1", "c?y=%20#z"), "http://h/a/c?y=%20");
  EXPECT_EQ(ResolveAgainst("http://h/a/b?x=1", "?page=2"), "http://h/a/b?page=2");
  EXPECT_EQ(ResolveAgainst("https://h/a", "//g/b"), "https://g/b");
  EXPECT_EQ(WithParameter("http://h/a?page=1&per_page=5#top", "page", "a&b"),
            "http://h/a?per_page=5&page=a%26b");
}

}  // namespace
}  // namespace varve::net
