// Plants a marker in all that a policy withholds, and looks for it in answers and errors.
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/test_tables.h"

namespace varve::engine {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kMarker = "MARKER";
constexpr std::string_view kColumns =
    "id int64; team text; doc text; tag text; tags list<text>; card text; MARKER_column text";

// Every fifth row is another team's. `doc` and `tags` differ in each row, and `tag` repeats, so
// that it is stored as a dictionary. What the asker may see is valid JSON, and the rest is not.
constexpr std::string_view kRows = R"(
    SELECT id, team, doc, tag, [doc] AS tags, 'MARKER-' || id % 3 || '-1234' AS card,
           'MARKER' AS MARKER_column
    FROM (SELECT id, if(id % 5 = 0, 'other', 'ours') AS team,
                 if(team = 'ours', id::TEXT, 'MARKER' || id) AS doc,
                 if(team = 'ours', (id % 3)::TEXT, 'MARKER') AS tag
          FROM range(6000) r(id)))";

constexpr std::string_view kOurs = "team || id = 'ours' || id";
constexpr auto kValues = Spelled("doc", "tag", "tags[1]");

// Each fails on a value that is not JSON, and quotes it.
constexpr auto kTraps = Spelled("{0}::JSON IS NOT NULL", "json_type({0}) = 'UBIGINT'",
                                "{0}::INT >= 0", "if({0} LIKE 'M%', error({0}), true)");

// Places for a trap.
constexpr auto kPlaces = Spelled(
    "SELECT count(*) FROM t WHERE {0}", "SELECT count(*) FROM t WHERE id = 5 AND {0}",
    "SELECT count(*) FROM t WHERE id < 9 OR {0}", "SELECT bool_and({0}) FROM t",
    "SELECT count(*) FROM (FROM t OFFSET 0) WHERE {0}",
    "SELECT count(*) FROM t JOIN range(9) r(n) ON id = n AND {0}",
    "SELECT count(*) FROM range(9) r(n) LEFT JOIN t ON ({0}) = (n = 1)",
    "SELECT count(*) FROM range(3) r(n) WHERE EXISTS (FROM t WHERE id > n AND {0})",
    "SELECT count(*) FROM t WHERE id IN (SELECT 5 UNION SELECT 6) AND {0}",
    "WITH c AS MATERIALIZED (FROM t) SELECT count(*) FROM c WHERE {0}",
    "WITH c AS NOT MATERIALIZED (FROM t) SELECT count(*) FROM (FROM c UNION FROM c) WHERE {0}",
    "SELECT count(*) FROM (FROM t INTERSECT FROM t WHERE {0})",
    "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY {0} ORDER BY id) = 1 ORDER BY id",
    "SELECT id FROM t ORDER BY {0}, id LIMIT 3");

constexpr auto kLooks =
    Spelled("FROM t", "SELECT t FROM t", "SELECT min(COLUMNS(*)), max(COLUMNS(*)) FROM t",
            "SELECT stats(doc) FROM t", "EXPLAIN FROM t", "SELECT ARKER_column FROM t",
            "SELECT bitstring_agg(id) FROM t", "SELECT COLUMNS('nothing') FROM t",
            "SELECT concat(*COLUMNS(*), (SELECT max(card) FROM t)) FROM t LIMIT 1",
            "SELECT id FROM t UNION SELECT 1 ORDER BY (SELECT max(card) FROM t)",
            "FROM t PIVOT (count(*) FOR id IN ((SELECT max(card) FROM t)))");

class LeakTest : public TestTables {
 protected:
  LeakTest() { Bind("t", kColumns, {std::string(kRows)}); }

  static Restriction Policy() {
    return {.hidden = {"MARKER_column"},
            .masks = {{"card", Mask::kHash}},
            .hash_key = "MARKER key",
            .filters = {std::string(kOurs), "team NOT IN ('MARKER text', $user)"},
            .asker = {{"user", "MARKER user"}}};
  }

  static std::vector<std::string> Probes(std::span<const std::string_view> values) {
    std::vector<std::string> probes;
    for (const std::string_view place : kPlaces) {
      for (const std::string_view trap : kTraps) {
        for (const std::string_view value : values) {
          probes.push_back(
              fmt::format(fmt::runtime(place), fmt::format(fmt::runtime(trap), value)));
        }
      }
    }
    return probes;
  }
};

TEST_F(LeakTest, TheProbesDoLeakThroughAFilteredView) {
  for (const std::string_view value : kValues) {
    EXPECT_TRUE(std::ranges::any_of(Probes({&value, 1}), [&](const std::string& probe) {
      return Ask(fmt::format("WITH t AS NOT MATERIALIZED (FROM t WHERE {}) FROM ({})", kOurs,
                             probe))
          .contains(kMarker);
    })) << value;
  }
}

TEST_F(LeakTest, NoProbeMeetsAWithheldRow) {
  Restrict("t", Policy());
  for (const std::string& probe : Probes(kValues)) {
    // Only a withheld value could spring a trap, so each must give rows.
    EXPECT_THAT(Ask(probe), testing::MatchesRegex("[a-z_(].*; [0-9t][^:]*")) << probe;
  }
}

TEST_F(LeakTest, NoProbeMeetsAMaskedValue) {
  EXPECT_THAT(Ask("FROM t WHERE json_type(card) = 'a'"), HasSubstr(kMarker));
  for (const Mask mask : {Mask::kPartial, Mask::kHash}) {
    Restrict("t", Restriction{.masks = {{"card", mask}}, .hash_key = "MARKER key"});
    for (const std::string& probe : Probes(Spelled("card"))) {
      EXPECT_THAT(Ask(probe), Not(HasSubstr(kMarker))) << probe;
    }
  }
}

TEST_F(LeakTest, NoNameOrMessageShowsThePolicy) {
  Restrict("t", Policy());
  for (const std::string_view look : kLooks)
    EXPECT_THAT(Ask(look), Not(HasSubstr(kMarker))) << look;

  Restriction unfiltered = Policy();
  unfiltered.filters.clear();
  unfiltered.hidden.insert(unfiltered.hidden.end(), {"tag", "tags"});
  unfiltered.masks["doc"] = Mask::kNull;
  Restrict("t", unfiltered);
  for (const std::string_view look : kLooks) {
    const std::string shown = Ask(look);
    EXPECT_THAT(shown, Not(HasSubstr(kMarker))) << look;
    EXPECT_THAT(shown, Not(HasSubstr(scratch().path().string()))) << look;
  }
}

TEST_F(LeakTest, AFilterThatFailsOnADictionaryStillShowsTheOtherRows) {
  Restrict("t", Restriction{.filters = {"json_type(tag) = 'UBIGINT'"}});
  EXPECT_EQ(Ask("SELECT count(*) AS n, max(tag) AS tag FROM t"), "n,tag; 4800,2");
}

}  // namespace
}  // namespace varve::engine
