#include "base/limits.h"
#include "engine/test_tables.h"

namespace varve::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class GuardTest : public TestTables {};

std::string Verdict(std::string_view sql) {
  return OrRefusal([&] { return "reads " + Join(Select(sql).tables()); });
}

std::string Repeat(std::string_view text, size_t times) {
  std::string repeated;
  for (size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

TEST_F(GuardTest, RefusesAllButOneSelectOverDatasets) {
  for (const char* sql : {
           "FROM 'file.csv'",
           "FROM \"./dir/file\"",
           "FROM file.csv",
           "FROM raw.t",
           "FROM a.b.c",
           "FROM information_schema.tables",
           "FROM orders AT (VERSION => 1)",
           "FROM read_csv('file.csv')",
           "FROM glob('*')",
           "FROM duckdb_settings()",
           "FROM query('SELECT 1')",
           "FROM query_table('orders')",
           "FROM histogram(orders, id)",
           "FROM main.range(1)",
           "SHOW TABLES",
           "DESCRIBE orders",
           "SUMMARIZE orders",
           "FROM (DESCRIBE orders)",
           "FROM (SHOW TABLES)",
           "PRAGMA database_list",
           "PRAGMA table_info('orders')",
           "CALL range(1)",
           "EXPLAIN SELECT 1",
           "SET threads = 1",
           "COPY orders TO 'out.csv'",
           "ATTACH 'x.db'",
           "INSTALL httpfs",
           "CREATE TABLE t (a INT)",
           "PIVOT orders ON item",
           "SELECT 1; SELECT 2",
           "SELECT sum(1) EXPORT_STATE",
           "SELECT DEFAULT",
           "SELECT \"a\x1f\" FROM orders",
           "WITH a AS (SELECT 1) FROM \"a\0371\"",
       }) {
    EXPECT_THAT(Verdict(sql), StartsWith("sql_not_allowed: ")) << sql;
  }
  EXPECT_THAT(Verdict("DELETE FROM orders"), HasSubstr("`varve edit`"));
}

TEST_F(GuardTest, RefusesFunctionsThatRevealOrChangeState) {
  for (const char* name :
       {"current_setting", "pg_get_viewdef", "json_serialize_plan", "nextval", "write_log",
        "setseed", "stats", "getenv", "getvariable", "current_query", "pg_catalog.current_database",
        "id.STATS", "\"sum sum\""}) {
    EXPECT_THAT(Verdict(fmt::format("SELECT {}(id) FROM orders", name)),
                StartsWith("sql_not_allowed: "));
  }
}

TEST_F(GuardTest, WalksEveryPlaceThatCanHoldAnExpression) {
  for (const char* place : {
           "SELECT 1 LIMIT @",
           "SELECT 1 LIMIT 1 OFFSET @",
           "SELECT 1 LIMIT @ %",
           "SELECT 1 ORDER BY @",
           "SELECT DISTINCT ON (@) 1",
           "SELECT 1 WHERE @",
           "SELECT 1 GROUP BY ROLLUP (@)",
           "SELECT 1 HAVING @",
           "SELECT 1 QUALIFY @",
           "FROM unnest([@])",
           "FROM range(@)",
           "VALUES (1), (@)",
           "SELECT @ IN (SELECT 1)",
           "SELECT sum(1 ORDER BY @)",
           "SELECT sum(1) FILTER (@)",
           "SELECT lag(1, @) OVER ()",
           "SELECT lag(1, 1, @) OVER ()",
           "SELECT sum(1) OVER (ROWS @ PRECEDING)",
           "SELECT sum(1) OVER w WINDOW w AS (PARTITION BY @)",
           "SELECT first(1 ORDER BY @) OVER ()",
           "SELECT * REPLACE (@ AS a)",
           "SELECT COLUMNS(@)",
           "SELECT [x + @ FOR x IN [1]]",
           "SELECT CASE WHEN true THEN 1 ELSE @ END",
           "SELECT ARRAY(SELECT @)",
           "FROM range(1) a JOIN range(1) b ON @",
           "FROM range(1), LATERAL (SELECT @)",
           "SELECT 1 UNION SELECT @",
           "SELECT 1 UNION SELECT 2 LIMIT @",
           "WITH unused AS (SELECT @) SELECT 1",
           "WITH a AS (SELECT 1) FROM a LIMIT @",
           "WITH RECURSIVE r AS (SELECT 1 UNION SELECT @) FROM r",
           "WITH RECURSIVE r(a) USING KEY (a) AS (SELECT @ UNION SELECT 1) FROM r",
           "PIVOT (SELECT 1 a) ON a IN (1) USING sum(@)",
           "UNPIVOT (SELECT 1 a) ON a + @",
           "PIVOT (SELECT @ a) ON a IN (1)",
       }) {
    const std::vector<std::string> around = Split(place, '@');
    EXPECT_EQ(Verdict(Join(around, "(FROM secret)")), "reads secret") << place;
    EXPECT_THAT(Verdict(Join(around, "(stats(1))")), HasSubstr("function stats")) << place;
  }
}

TEST_F(GuardTest, ResolvesCtesByScope) {
  for (const auto& [sql, expected] : std::vector<Case>{
           {"WITH x AS (SELECT 1) FROM X", "reads "},
           {"WITH x AS (FROM x) FROM x", "reads x"},
           {"WITH a AS (FROM b), b AS (SELECT 1) FROM a", "reads b"},
           {"FROM (WITH x AS (SELECT 1) FROM x), x", "reads x"},
           {"(WITH x AS (SELECT 1) FROM x) UNION FROM x", "reads x"},
           {"WITH RECURSIVE x AS (FROM x UNION SELECT 1) FROM x", "reads x"},
           {"WITH RECURSIVE x AS (SELECT 1 UNION FROM x) FROM x", "reads "},
           {"FROM Orders, \"QUAKES\", orders o", "reads orders, quakes"},
       }) {
    EXPECT_EQ(Verdict(sql), expected) << sql;
  }
  EXPECT_EQ(
      Ask("WITH orders AS (SELECT id + 10 AS id FROM orders) SELECT max(orders.id) m FROM orders"),
      "m; 13");
  EXPECT_EQ(Ask("WITH x AS (SELECT 1 a) FROM (WITH x AS (SELECT a + 1 b FROM x) FROM x) i, x"),
            "b,a; 2,1");
}

TEST_F(GuardTest, NothingButTheBoundColumnsCanBeReached) {
  EXPECT_THAT(Select("FROM sqlite_master").tables(), ElementsAre("sqlite_master"));
  EXPECT_THAT(Ask("FROM sqlite_master"), StartsWith("unknown_dataset: "));
  Bind("narrow", "a int64", {"SELECT 1 AS a, 2 AS dropped"});
  for (const char* name : {"filename", "file_row_number", "file_index", "dropped", "user",
                           "current_schema", "CURRENT_CATALOG"}) {
    EXPECT_THAT(Ask(fmt::format("SELECT {} FROM narrow", name)), StartsWith("unknown_column: "));
  }
  EXPECT_EQ(Ask("SELECT user FROM (SELECT 1 AS user)"), "user; 1");
}

TEST_F(GuardTest, BoundsLengthAndDepth) {
  const std::string longest = "SELECT '" + Repeat("é", limits::kSqlCharacters - 9) + "'";
  EXPECT_EQ(Verdict(longest), "reads ");
  EXPECT_THAT(Verdict(longest + " "), StartsWith("sql_too_long: "));
  EXPECT_THAT(Verdict("SELECT 1" + Repeat(",1", limits::kColumns)), StartsWith("sql_too_long: "));
  for (const std::string& sql : {
           "SELECT " + Repeat("(", 20'000) + "1" + Repeat(")", 20'000),
           "SELECT 1" + Repeat("+1", 20'000),
           "SELECT 1" + Repeat("::INT", 9'000),
           "SELECT NULL::INT" + Repeat("[]", 20'000),
           "SELECT " + Repeat("NOT ", 12'000) + "true",
           "SELECT a" + Repeat("[1]", 15'000),
           "SELECT a" + Repeat(".b", 20'000),
           "SELECT a" + Repeat(".abs()", 8'000),
           "SELECT 1" + Repeat(" UNION SELECT 1", 3'000),
           "FROM a" + Repeat(",a", 20'000),
           "FROM a" + Repeat(" CROSS JOIN a", 3'000),
           "SELECT " + Repeat("(SELECT ", 30) + "1" + Repeat(")", 30),
           "SELECT " + Repeat("nullif(", 30) + "1" + Repeat(", 2)", 30),
           "SELECT " + Repeat("CASE ", 30) + "1" + Repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 30),
           Repeat("WITH a AS (", 30) + "SELECT 1" + Repeat(") FROM a", 30),
       }) {
    EXPECT_THAT(Verdict(sql), StartsWith("sql_too_deep: ")) << sql.substr(0, 40);
  }
  EXPECT_EQ(Ask("SELECT 1" + Repeat("+1", 400) + " AS n"), "n; 401");
  EXPECT_EQ(Ask("SELECT n: " + Repeat("CASE 0 WHEN 1 THEN 1 WHEN 2 THEN 2 ELSE ", 100) + "3" +
                Repeat(" END", 100)),
            "n; 3");
  EXPECT_EQ(Ask(Repeat("FROM (", 100) + "SELECT 1 AS n" + Repeat(")", 100)), "n; 1");
  EXPECT_EQ(Ask(Repeat("WITH a AS (", 5) + "SELECT 1 AS n" + Repeat(") FROM a", 5)), "n; 1");
}

TEST_F(GuardTest, RunsALongChainOfCtes) {
  std::string sql = "WITH c0 AS (SELECT min(id) AS n FROM orders)";
  for (int i = 1; i <= 100; ++i) sql += fmt::format(", c{} AS (SELECT n + 1 n FROM c{})", i, i - 1);
  EXPECT_EQ(Ask(sql + " FROM c100"), "n; 101");
}

}  // namespace
}  // namespace varve::engine
