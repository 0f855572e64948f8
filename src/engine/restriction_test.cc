#include <gmock/gmock.h>

#include "engine/edit.h"
#include "engine/runner.h"
#include "engine/test_tables.h"

namespace varve::engine {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class RestrictionTest : public TestTables {
 protected:
  RestrictionTest() {
    Bind("staff", "id int64; team text; pay.base int64; note text; _extra json",
         {R"(FROM (VALUES (1, 'red', 10, '{}', '{"a":1}'), (2, 'blue', 20, 'not json', NULL),
                          (3, NULL, 30, '[]', NULL)) t(id, team, "pay.base", note, _extra))"});
  }

  std::string IdsWith(const std::string& filter, Parameters asker = {}) {
    Restrict("staff", Restriction{.filters = {filter}, .asker = std::move(asker)});
    return Ask("SELECT id FROM staff");
  }

  std::string Checked(std::string_view filter) const {
    return OrRefusal([&] {
      CheckFilter(filter, bindings().at("staff").columns);
      return std::string("ok");
    });
  }

  std::string Edited(std::string_view sql) const {
    return OrRefusal([&] {
      std::string shown;
      Edit(sql).Run(bindings(), {}, [&](EditAction, Answer& rows) { shown += Show(rows); });
      return shown;
    });
  }
};

TEST_F(RestrictionTest, AHiddenColumnIsAsOneThatNeverExisted) {
  const std::vector<std::string> queries = {
      "FROM staff",
      "SELECT COLUMNS('.*a.*') FROM staff",
      "SELECT staff FROM staff",
      "SELECT note FROM staff",
      "SELECT notes FROM staff",
      "SELECT pay.base FROM staff",
      "SELECT pay.* FROM staff",
      "SELECT _extra FROM staff",
      "SELECT * EXCLUDE (note) FROM staff",
      "SELECT COLUMNS('not') FROM staff",
      "SELECT #3 FROM staff",
      "FROM staff t(a, b, c)",
  };
  Bind("staff", "id int64; team text", {"FROM (VALUES (1, 'red'), (2, 'blue')) t(id, team)"});
  std::vector<std::string> expected;
  expected.reserve(queries.size());
  for (const std::string& sql : queries) expected.push_back(Ask(sql));

  Bind("staff", "id int64; note text; team text; pay.base int64; _extra json",
       {R"(FROM (VALUES (1, 'n', 'red', 1, '{}'), (2, 'n', 'blue', 2, '{}'))
                t(id, note, team, "pay.base", _extra))"});
  for (const std::vector<std::string>& filters : {std::vector<std::string>{}, {"note = 'n'"}}) {
    Restrict("staff", Restriction{.hidden = {"NOTE", "pay.base", "_extra"}, .filters = filters});
    for (size_t i = 0; i < queries.size(); ++i) EXPECT_EQ(Ask(queries[i]), expected[i]);
  }
}

TEST_F(RestrictionTest, RowsWithNoColumnLeftCanBeCounted) {
  Restrict("staff", Restriction{.hidden = NamesOf(bindings().at("staff").columns)});
  EXPECT_EQ(Ask("SELECT count(*) AS n FROM staff"), "n; 3");
  EXPECT_THAT(Ask("FROM staff"), StartsWith("bad_sql"));
}

TEST_F(RestrictionTest, MasksWorkOnEveryType) {
  Bind("kinds",
       "a text; b int16; c int32; d int64; e float32; f float64; g decimal(9,2); h bool; i date; "
       "j time; k timestamp; l list<time>; m binary; n json",
       {R"(SELECT 'Zürich-Süd' a, 7::INT2 b, 1234567 c, 12345678 d, 1.5::FLOAT e, 2.5::DOUBLE f,
                  12345.67 g, true h, DATE '2024-03-09' i, 3723000000 j,
                  TIMESTAMPTZ '2024-03-09 01:02:03Z' k, [0::INT8] l, 'abcdefgh'::BLOB m,
                  '{"a":123}' n)",
        "SELECT NULL::VARCHAR AS a"});
  const Columns plain = Select("FROM kinds").Run(bindings(), {})->columns();
  const auto mask_all = [&](Mask mask) {
    Restriction restriction{.hash_key = "key"};
    for (const Column& column : plain) restriction.masks[column.name] = mask;
    Restrict("kinds", restriction);
  };
  const std::string names = "a,b,c,d,e,f,g,h,i,j,k,l,m,n; ";
  const std::string nulls = "-,-,-,-,-,-,-,-,-,-,-,-,-,-";

  mask_all(Mask::kNull);
  EXPECT_EQ(Select("FROM kinds").Run(bindings(), {})->columns(), plain);
  EXPECT_EQ(Ask("FROM kinds"), names + nulls + "; " + nulls);
  mask_all(Mask::kPartial);
  EXPECT_EQ(Ask("FROM kinds"), names +
                                   "****-Süd,****,****,****5678,****,****,****5.67,****,****3-09,"
                                   "****2:03,****3+00,****00'],****efgh,****123}; " +
                                   nulls);
  mask_all(Mask::kHash);
  EXPECT_EQ(Ask("SELECT length(COLUMNS(*)) FROM kinds"),
            names + "64,64,64,64,64,64,64,64,64,64,64,64,64,64; " + nulls);
}

TEST_F(RestrictionTest, TheHashIsHmacSha256) {
  // The second case of RFC 4231.
  Bind("words", "w text", {"SELECT 'what do ya want for nothing?' AS w"});
  Restrict("words", Restriction{.masks = {{"w", Mask::kHash}}, .hash_key = "Jefe"});
  EXPECT_EQ(Ask("FROM words"),
            "w; 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  Restrict("words", Restriction{.masks = {{"w", Mask::kHash}}});
  EXPECT_THAT(Ask("FROM words"), StartsWith("policy_unusable"));
}

TEST_F(RestrictionTest, TheAskerSeesMaskedValuesAndFiltersSeeStoredOnes) {
  Restrict("orders", Restriction{.masks = {{"id", Mask::kHash}}, .hash_key = "key"});
  Restrict("staff", Restriction{.masks = {{"id", Mask::kHash}, {"team", Mask::kPartial}},
                                .hash_key = "key",
                                .filters = {"team = 'blue'"}});
  EXPECT_EQ(Ask("SELECT item, team FROM staff JOIN orders USING (id)"), "item,team; ink,****");
  EXPECT_EQ(Ask("SELECT team FROM staff WHERE team = 'blue' OR id = '2'"), "team");
}

TEST_F(RestrictionTest, FiltersTakeTheAskersValues) {
  EXPECT_EQ(IdsWith("team = $USER", {{"User", "blue"}, {"user", "red"}}), "id; 1");
  EXPECT_EQ(IdsWith("team = $user", {{"user", "x' OR true --"}}), "id");
  EXPECT_EQ(IdsWith("pay.base > $floor", {{"floor", "15"}}), "id; 2; 3");
  EXPECT_EQ(IdsWith("pay.base > $floor", {{"floor", "much"}}), "id");
  EXPECT_EQ(IdsWith("pay.base > $floor"), "id");
  EXPECT_EQ(IdsWith("$region IS NULL AND _extra.a = 1"), "id; 1");
  for (const char* filter : {"list_contains($groups, team)", "team IN $groups"}) {
    EXPECT_EQ(IdsWith(filter, {{"groups", Json::Array({"blue", "green"})}}), "id; 2");
    EXPECT_EQ(IdsWith(filter, {{"groups", Json::Array()}}), "id");
  }
}

TEST_F(RestrictionTest, AllFiltersApplyAndOneThatFailsIsFalse) {
  EXPECT_EQ(IdsWith("json_type(note) IS NOT NULL"), "id; 1; 3");
  Restrict("staff", Restriction{.filters = {"id = 1 OR id = 2 -- a comment", "id > 1"}});
  EXPECT_EQ(Ask("SELECT id FROM staff"), "id; 2");
}

TEST_F(RestrictionTest, AnUnusableFilterGivesNoDetails) {
  const std::string refusal = IdsWith("dropped = 1");
  EXPECT_THAT(refusal, StartsWith("policy_unusable"));
  for (const char* filter : {"id >", "id IN (FROM orders)", "random() < 2", "upper(id) = 1"}) {
    EXPECT_EQ(IdsWith(filter), refusal) << filter;
  }
}

TEST_F(RestrictionTest, CheckFilterTellsAnAdminWhatIsWrong) {
  for (const char* filter : {"team IN $groups OR note = $user", "pay.base < $any", "_extra.a = 1",
                             "list_has_any(string_split($teams, ','), [team])"}) {
    EXPECT_EQ(Checked(filter), "ok") << filter;
  }
  for (const auto& [filter, expected] : std::vector<Case>{
           {"id = 1 AND taem = 'a'", "no column taem at line 1, column 12. Did you mean team?"},
           {"", "bad_sql"},
           {"team", "gives text, not true or false"},
           {"sum(id) > 1", "bad_sql"},
           {"id IN (SELECT id FROM orders)", "may not use a subquery"},
           {"COLUMNS(*) IS NULL", "may not use a subquery"},
           {"true UNION SELECT 1", "one condition"},
           {"true LIMIT 1", "one condition"},
           {"true GROUP BY ALL", "one condition"},
           {"true; SELECT 1", "2 statements"},
           {"current_date > '2020-01-01'", "time or randomness"},
           {"current_setting('threads') = 1", "not allowed"},
       }) {
    EXPECT_THAT(Checked(filter), HasSubstr(expected)) << filter;
  }
}

TEST_F(RestrictionTest, FilteredRowsKeepTheOrderOfTheFiles) {
  Bind("many", "n int64", {"FROM range(300000) t(n)", "FROM range(300000, 600000) t(n)"});
  Restrict("many", Restriction{.filters = {"n % 3 = 0"}});
  std::string expected = "n";
  for (int n = 0; n < 600'000; n += 3) expected += fmt::format("; {}", n);
  EXPECT_TRUE(Ask("FROM many") == expected);
  EXPECT_EQ(Ask("FROM many LIMIT 2 OFFSET 99999"), "n; 299997; 300000");
}

TEST_F(RestrictionTest, ADamagedFileIsNoFaultOfThePolicy) {
  Bind("many", "n int64", {"FROM range(3) t(n)", "SELECT 0 AS n"});
  Restrict("many", Restriction{.filters = {"n > 0"}});
  File::Create(bindings().at("many").parquet_paths[1]).Write("not a Parquet file at all");
  EXPECT_THAT(Ask("SELECT sum(n) FROM many"), StartsWith("io_failed"));
}

TEST_F(RestrictionTest, AFilteredTableAnswersAsOneWithOnlyThoseRows) {
  const std::string columns = "n int64; t text; f float64; d date";
  const std::string rows =
      "SELECT n, ['a', 'B', NULL][n % 3 + 1] t, if(n = 4, 'nan'::DOUBLE, n / 2) f, "
      "DATE '2024-01-01' + n::INT d FROM range(20) r(n)";
  for (const char* sql : {
           "FROM x WHERE n = 4",
           "FROM x WHERE 4 < n AND n <= 10",
           "FROM x WHERE n BETWEEN 3 AND 8 AND d > '2024-01-05'",
           "FROM x WHERE n IN (1, 4, 6, NULL) AND t IN ('a', 'B')",
           "FROM x WHERE t = 'b' COLLATE nocase",
           "FROM x WHERE t IS DISTINCT FROM 'a' AND f > 7",
           "FROM x a LEFT JOIN x b ON a.n = b.n + 2 AND b.n = 4 ORDER BY a.n",
           "WITH c AS NOT MATERIALIZED (FROM x) FROM c WHERE n = 2 UNION ALL FROM c WHERE n = 6",
           "WITH c AS (FROM x WHERE n > 2) FROM c a, c b WHERE a.n = 4 ORDER BY b.n LIMIT 3",
           "WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT n FROM r, x WHERE n = i + 2) FROM r",
           "SELECT n, (SELECT count(*) FROM x WHERE x.n < o.n) FROM x o ORDER BY n",
       }) {
    Bind("x", columns, {rows + " WHERE n % 2 = 0"});
    const std::string expected = Ask(sql);
    EXPECT_THAT(expected, HasSubstr("; ")) << sql;
    Bind("x", columns, {rows});
    Restrict("x", Restriction{.filters = {"n % 2 = 0"}});
    EXPECT_EQ(Ask(sql), expected) << sql;
  }
}

TEST_F(RestrictionTest, ATableWithNoFilesMayBeRestricted) {
  Bind("staff", "id int64; team text", {});
  EXPECT_EQ(IdsWith("team = 'red'"), "id");
}

TEST_F(RestrictionTest, AnEditMayReadARestrictedTableButNotChangeIt) {
  Restrict("staff",
           Restriction{
               .hidden = {"_extra"}, .masks = {{"team", Mask::kPartial}}, .filters = {"id = 1"}});
  EXPECT_EQ(Edited("INSERT INTO orders (id, item) SELECT id, team FROM staff"), "id,item; 1,****");
  EXPECT_EQ(Edited("MERGE INTO orders USING staff USING (id) WHEN MATCHED THEN DELETE"),
            "#file,#row; 0,0");
  EXPECT_THAT(Edited("DELETE FROM staff"), StartsWith("forbidden"));
}

TEST(RepeatableTest, TheTimeAndRandomnessAreFoundAnywhere) {
  for (const char* sql :
       {"SELECT NOW()", "SELECT current_timestamp", "SELECT localtime", "SELECT today()",
        "SELECT age(d) FROM t", "SELECT d.age() FROM t", "FROM t ORDER BY random()",
        "WITH c AS (SELECT uuid()) FROM c", "FROM t USING SAMPLE 5", "FROM t TABLESAMPLE 5%",
        "FROM range((SELECT year(current_date)))", "SELECT reservoir_quantile(a, 0.5) OVER ()"}) {
    EXPECT_FALSE(Select(sql).is_repeatable()) << sql;
  }
  EXPECT_TRUE(Select("SELECT now, age(a, b), 'random()' FROM t").is_repeatable());
}

}  // namespace
}  // namespace varve::engine
