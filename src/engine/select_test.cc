#include <bit>
#include <cmath>
#include <cstdlib>

#include "engine/test_tables.h"

namespace varve::engine {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class SelectTest : public TestTables {
 protected:
  void ExpectAnswers(const std::vector<Case>& cases) const {
    for (const auto& [sql, expected] : cases) EXPECT_EQ(Ask(sql), expected) << sql;
  }

  void ExpectRefusals(const std::vector<Case>& cases) const {
    for (const auto& [sql, expected] : cases) EXPECT_THAT(Ask(sql), StartsWith(expected)) << sql;
  }

  // Overwrites the first such bytes in a table's first file, and leaves its footer alone.
  void Patch(const std::string& table, const std::string& from, const std::string& to) const {
    const std::string& path = bindings().at(table).parquet_paths[0];
    std::string bytes = File::Open(path).ReadAll();
    File::Create(path).Write(bytes.replace(bytes.find(from), from.size(), to));
  }
};

// An environment variable, for as long as this lives.
class Setting {
 public:
  Setting(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value, 1);
  }
  ~Setting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

std::string BytesOf(double value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(value)>>(value);
  return {bytes.begin(), bytes.end()};
}

TEST_F(SelectTest, AnswersOrdinaryAnalytics) {
  ExpectAnswers({
      {"FROM Orders;", "id,item,price; 1,pen,1.50; 2,ink,4.00; 3,pad,-"},
      {"SELECT id FROM orders WHERE price IS NULL", "id; 3"},
      {"SELECT id FROM orders QUALIFY rank() OVER (ORDER BY item) = 1", "id; 2"},
      {"SELECT item[1] c, count(*) n FROM orders GROUP BY ALL ORDER BY ALL", "c,n; i,1; p,2"},
      {"SELECT item.upper() u FROM orders o WHERE o.item.len() = 3 AND item SIMILAR TO 'i.*'",
       "u; INK"},
      {"SELECT id FROM orders WHERE item ILIKE 'P%' ESCAPE '!' AND item GLOB '*n'", "id; 1"},
      {"SELECT trim(BOTH 'x' FROM 'xax') a, substring('abc' FROM 2) b, position('b' IN 'ab') c",
       "a,b,c; a,bc,2"},
      {"SELECT [x * 2 FOR x IN [1, 2] IF x > 1] a, apply([1], x -> x + 1) b", "a,b; [4],[2]"},
      {"SELECT unnest({a: 1, b: 2}), unnest([3, 4]) c", "a,b,c; 1,2,3; 1,2,4"},
      {"SELECT key, value FROM orders, json_each(_extra)", "key,value; gift,true"},
      {"FROM generate_series(5, 6) WITH ORDINALITY t(a, n)", "a,n; 5,1; 6,2"},
      {"PIVOT orders ON item IN ('pen', 'ink') USING sum(id) GROUP BY price ORDER BY 1 LIMIT 1",
       "price,pen,ink; 1.50,1,-"},
      {"UNPIVOT (SELECT 1 a, 2 b) ON COLUMNS(*)", "name,value; a,1; b,2"},
      {"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) FROM r",
       "n; 1; 2; 3"},
      {"WITH RECURSIVE r(k, n) USING KEY (k) AS (SELECT 1, 1 UNION SELECT k, n + 1 FROM r WHERE n "
       "< 3 "
       "AND k IN (SELECT k FROM recurring.r)) FROM r",
       "k,n; 1,3"},
      {"SELECT id FROM orders EXCEPT SELECT 2 ORDER BY id DESC", "id; 3; 1"},
      {"SELECT o.id FROM (VALUES (2.5)) v(x) ASOF JOIN orders o ON x >= id", "id; 2"},
      {"SELECT ARRAY(SELECT id FROM orders ORDER BY id DESC) a", "a; [3,2,1]"},
      {"SELECT a FROM orders t(a) WHERE a = ANY([2])", "a; 2"},
      {"SELECT count(*) n FROM orders TABLESAMPLE 2 ROWS", "n; 2"},
      {"SELECT current_date <= current_timestamp AS ok", "ok; true"},
  });
}

TEST_F(SelectTest, NamesColumnsAsAPersonWould) {
  ExpectAnswers({
      {"SELECT count(*), sum(id), max(ID) + 1 FROM orders", "count(*),sum(id),max(ID) + 1; 3,6,4"},
      {"SELECT max(properties.mag) FROM quakes", "max(properties.mag); 4.5"},
      {"WITH c AS (SELECT 1 a) SELECT (SELECT a FROM c), true", "(SELECT a FROM c),true; 1,true"},
      {"SELECT a.ID, b.id FROM orders a, quakes b ORDER BY ALL LIMIT 1", "id,id_2; 1,a"},
      {"SELECT DISTINCT ON (id) item LIKE\n  'i%', [id], id IS DISTINCT FROM 1 FROM orders WHERE "
       "id = 2",
       "item LIKE 'i%',[id],id IS DISTINCT FROM 1; true,[2],true"},
      {"FROM (FROM orders SELECT ALL mode() WITHIN GROUP (ORDER BY trim('é')), -1.50,);",
       "mode() WITHIN GROUP (ORDER BY trim('é')),-1.50; é,-1.50"},
      {"SELECT abs(1) -- why", "abs(1); 1"},
      {"SELECT max(COLUMNS('i')) FROM orders", "id,item,price; 3,pen,4.00"},
  });
}

TEST_F(SelectTest, DottedColumnsNeedNoQuotes) {
  Bind("properties", "properties.mag int64; mag int64; properties.order int64",
       {R"(SELECT 1 "properties.mag", 2 mag, 3 "properties.order")"});
  ExpectAnswers({
      {"SELECT properties.mag FROM quakes WHERE Properties.Mag > 3", "properties.mag; 4.5"},
      {R"(SELECT q.properties.place.name, "properties.mag" FROM quakes q ORDER BY q.properties.mag)",
       "properties.place.name,properties.mag; Peru,2.0; Fiji,4.5"},
      {"WITH c AS (FROM quakes) SELECT c.properties.mag FROM c LIMIT 1", "properties.mag; 4.5"},
      {"SELECT * EXCLUDE (properties.mag, q.properties.place.name) FROM quakes q", "id; a; b"},
      {"SELECT properties.* FROM quakes LIMIT 1", "properties.mag,properties.place.name; 4.5,Fiji"},
      {"SELECT count(*) n FROM quakes a JOIN quakes b USING (properties.mag)", "n; 2"},
      {"SELECT properties.mag.round() r FROM quakes LIMIT 1", "r; 5.0"},
      {"SELECT properties.mag, properties.order, properties.properties.mag FROM properties",
       "mag,properties.order,properties.mag; 2,3,1"},
      {"SELECT s.a FROM (SELECT {a: 1} s)", "a; 1"},
  });
}

TEST_F(SelectTest, StarLeavesOutExtra) {
  const std::string all = R"(id,item,price,_extra; 1,pen,1.50,{"gift":true})";
  ExpectAnswers({
      {"SELECT *, _extra FROM orders LIMIT 1", all},
      {"SELECT o.*, o._EXTRA FROM orders o ORDER BY ALL LIMIT 1", all},
      {"FROM (SELECT COLUMNS(*), _extra FROM orders) LIMIT 1", all},
      {"FROM orders WHERE _extra->>'gift' = 'true'", "id,item,price; 1,pen,1.50"},
      {"SELECT COLUMNS('e') FROM orders WHERE _extra.gift", "item,price; pen,1.50"},
      {"SELECT COLUMNS(c -> c LIKE '%t%') FROM orders WHERE _extra.gift", "item; pen"},
      {"SELECT * EXCLUDE (_extra, price) FROM orders LIMIT 1", "id,item; 1,pen"},
      {"FROM orders a JOIN orders b USING (id, item, price) WHERE a._extra = b._extra",
       "id,item,price; 1,pen,1.50"},
      {"FROM orders a SEMI JOIN orders b ON a._extra = b._extra", "id,item,price; 1,pen,1.50"},
      {"FROM orders o WHERE EXISTS (SELECT 1 WHERE _extra IS NOT NULL)",
       "id,item,price; 1,pen,1.50"},
      {"SELECT o FROM orders o WHERE _extra.gift", R"(o; {"id":1,"item":"pen","price":1.50})"},
      {"SELECT count(*) n FROM orders a NATURAL JOIN orders b", "n; 2"},
  });
}

TEST_F(SelectTest, ReadsEveryTypeBackAsItself) {
  const std::string columns =
      "a text; b int16; c int32; d int64; e float32; f float64; g decimal(4,1); h bool; i date; "
      "j time; k timestamp; l list<list<time>>; m binary; n json; o list<json>; p decimal(38,2)";
  Bind("every", columns,
       {"SELECT 'é' a, 1::INT2 b, 2 c, 3::INT8 d, 0.1::FLOAT e, 0.1::DOUBLE f, -1.5 g, true h, "
        "DATE '0001-01-01' i, 86399999999 j, TIMESTAMPTZ '2024-03-09 08:00:00.000001Z' k, "
        "[[1, NULL], NULL] l, 'ab'::BLOB m, '{\"a\": 1.10}' n, ['[]'] o, -0.01::DECIMAL(38,2) p",
        "SELECT 'x' AS a"});
  Bind("none", columns, {});
  EXPECT_EQ(Ask("FROM every"),
            "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p; é,1,2,3,0.1,0.1,-1.5,true,0001-01-01,23:59:59.999999,"
            "2024-03-09T08:00:00.000001Z,[[\"00:00:00.000001\",null],null],YWI=,{\"a\": 1.10},[[]],"
            "-0.01; x,-,-,-,-,-,-,-,-,-,-,-,-,-,-,-");
  for (const char* sql : {"FROM every", "FROM none"}) {
    EXPECT_EQ(Select(sql).Run(bindings(), {})->columns(), bindings().at("every").columns);
  }
  EXPECT_EQ(Ask("SELECT count(*) n FROM none"), "n; 0");
  EXPECT_EQ(Ask("SELECT a FROM every WHERE j > '23:00' AND k = '2024-03-09 09:00:00.000001+01'"),
            "a; é");
}

TEST_F(SelectTest, GivesOtherTypesAsTheNearestThatLosesNothing) {
  for (const auto& [sql, expected] : std::vector<Case>{
           {"sum(42)", "int64 42"},
           {"sum(x) FROM unnest([9223372036854775807, 1]) t(x)",
            "decimal(38,0) 9223372036854775808"},
           {"[-1::HUGEINT]", "list<int64> [-1]"},
           {"255::UTINYINT", "int16 255"},
           {"4294967295::UINTEGER", "int64 4294967295"},
           {"18446744073709551615::UBIGINT", "decimal(38,0) 18446744073709551615"},
           {"TIMESTAMP '2024-01-01 10:00'", "timestamp 2024-01-01T10:00:00Z"},
           {"TIMESTAMP_S '2024-01-01 10:00'", "timestamp 2024-01-01T10:00:00Z"},
           {"TIMESTAMP_NS '1969-01-01 10:00:00.5'", "timestamp 1969-01-01T10:00:00.500Z"},
           {"INTERVAL 90 MINUTE", "text 01:30:00"},
           {"'b'::ENUM('a', 'b')", "text b"},
           {"TIMETZ '10:00:00+02'", "text 10:00:00+02"},
           {"array_value(1, 2)", "list<int32> [1,2]"},
           {"{a: .5, b: [(1, 'x')], c: 'nan'::DOUBLE, d: TIMESTAMP '2024-01-01'}",
            R"(json {"a":0.5,"b":[[1,"x"]],"c":"NaN","d":"2024-01-01T00:00:00Z"})"},
           {"[MAP {1: 'a'}, NULL]", R"(list<json> [{"1":"a"},null])"},
           {"'[NaN,\n-Infinity,\"nan,]\\\"\",null,]'::JSON",
            R"(json ["NaN","-Infinity","nan,]\"",null])"},
           {"union_value(n := 1)", "json 1"},
           {"1::VARIANT", "json 1"},
           {"NULL", "int32 -"},
       }) {
    const auto answer = Select("SELECT v: " + sql).Run({}, {});
    EXPECT_EQ(answer->columns()[0].type.ToString() + Show(*answer).substr(2), expected) << sql;
  }
}

TEST_F(SelectTest, RefusesValuesThatWouldComeOutWrong) {
  for (const char* value :
       {"'infinity'::DATE", "['-infinity'::TIMESTAMPTZ]", "TIME '24:00:00'",
        "TIMESTAMP_NS '2024-01-01 00:00:00.000000001'", "170141183460469231731687303715884105727",
        "range::HUGEINT * 200000000000000 FROM range(50000)"}) {
    EXPECT_THAT(Ask(std::string("SELECT ") + value),
                AllOf(StartsWith("query_failed: "), HasSubstr("CAST(value AS")));
  }
}

// The zone and locale are read once in a process, so this needs one of its own.
TEST_F(SelectTest, TheMachinesZoneAndLocaleDoNotMatter) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Bind("events", "t timestamp", {"SELECT TIMESTAMPTZ '2024-03-31 23:30:00Z' t"});
  const auto check = [&] {
    const std::string answer = Ask(
        "SELECT t::DATE a, date_trunc('month', t) b, strftime(t, '%Y %H') c, hour(t AT TIME ZONE "
        "'Asia/Tokyo') d FROM events WHERE t = '2024-03-31 23:30' AND t < DATE '2024-04-01'");
    std::filesystem::remove_all(scratch().path());
    fmt::print(stderr, "{}", answer);
    std::_Exit(0);
  };
  const Setting zone("TZ", "Pacific/Kiritimati");
  const Setting locale("LC_ALL", "th_TH.UTF-8");
  EXPECT_EXIT(check(), testing::ExitedWithCode(0), "; 2024-03-31,2024-03-01T00:00:00Z,2024 23,8");
}

TEST_F(SelectTest, TakesPathsAsTheyAre) {
  Bind("t", "k int64", {"SELECT 9 k"}, "ab");
  for (const char* folder : {"a b'c\"%20+é", "a*", "a[b]", "a?", "k=7", "**/**", "a\\b*"}) {
    Bind("t", "k int64", {"SELECT 1 k"}, folder);
    EXPECT_EQ(Ask("FROM t"), "k; 1") << folder;
  }
}

TEST_F(SelectTest, FiltersNeverHideNaN) {
  Bind("t", "x float64", {"FROM unnest([1, 1.5, 2]::DOUBLE[]) t(x)"});
  Patch("t", BytesOf(1.5), BytesOf(NAN));
  for (const char* rest :
       {"WHERE x > 5", "WHERE x = 'nan'", "WHERE isnan(x)", "WHERE x NOT BETWEEN 1 AND 2",
        "WHERE x IN (SELECT 'nan'::DOUBLE)", "ORDER BY x DESC LIMIT 1"}) {
    EXPECT_EQ(Ask(std::string("FROM t ") + rest), "x; NaN") << rest;
  }
  EXPECT_EQ(Ask("FROM t WHERE x <= 2"), "x; 1.0; 2.0");
}

TEST_F(SelectTest, ReadsOnlyTheColumnsAndRowGroupsThatItNeeds) {
  Bind(
      "t", "a.n int64; t timestamp; s text",
      {R"(SELECT 1::INT8 "a.n", TIMESTAMPTZ '2020-01-01 00:00:00Z' t, unnest(['a', 'broken', 'c']) s)",
       R"(SELECT 2::INT8 "a.n", TIMESTAMPTZ '2024-01-01 00:00:00Z' t, 'fine' s)"});
  Patch("t", "broken", "\xff\xff\xff\xff\xff\xff");
  EXPECT_THAT(Ask("SELECT s FROM t"), HasSubstr("not valid UTF8"));
  EXPECT_EQ(Ask("SELECT sum(a.n) n FROM t"), "n; 5");
  EXPECT_EQ(Ask("SELECT s FROM t WHERE a.n = 2"), "s; fine");
  EXPECT_EQ(Ask("WITH c AS (FROM t) SELECT s FROM c WHERE t > $1", {{"1", "2023-01-01"}}),
            "s; fine");
}

TEST_F(SelectTest, StreamsLargeBatchesAndStopsEarly) {
  const auto endless = Select("FROM range(1000000000000000)").Run({}, {});
  EXPECT_EQ(endless->Next()->num_rows(), 32'768);

  const auto answer = Select("SELECT range::HUGEINT FROM range(40000)").Run({}, {});
  EXPECT_EQ(answer->Next()->num_rows(), 32'768);
  EXPECT_EQ(CellText(*answer->Next()->column(0), 0, Type::kInt64), "32768");
  EXPECT_EQ(answer->Next(), nullptr);
  EXPECT_EQ(answer->Next(), nullptr);
}

TEST_F(SelectTest, SpillsToAPrivateFolderOnlyWhenItMust) {
  const ScratchFolder temporary;
  const Setting folder("TMPDIR", temporary.path().c_str());
  const Setting megabytes("SLURM_MEM_PER_NODE",
                          "160");  // DuckDB takes it for the machine's memory.
  auto answer = Select("FROM orders ORDER BY item").Run(bindings(), {});
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));

  answer = Select("SELECT range, repeat('x', 100) || range FROM range(1000000) ORDER BY 1 DESC")
               .Run({}, {});
  EXPECT_EQ(CellText(*answer->Next()->column(0), 0, Type::kInt64), "999999");
  ASSERT_FALSE(std::filesystem::is_empty(temporary.path()));
  EXPECT_EQ(std::filesystem::directory_iterator(temporary.path())->status().permissions(),
            std::filesystem::perms::owner_all);
  answer.reset();
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST_F(SelectTest, BindsParameters) {
  EXPECT_EQ(Ask("SELECT item FROM orders WHERE id > ? LIMIT ?", {{"1", "1"}, {"2", "1"}}),
            "item; ink");
  EXPECT_EQ(
      Ask("SELECT $Text, $n + 1 n, $none IS NULL b, $o.a o", {{"text", "'; --"},
                                                              {"n", Json::Number("0.10")},
                                                              {"none", Json()},
                                                              {"o", Json::Object({{"a", true}})}}),
      "$Text,n,b,o; '; --,1.10,true,true");
  EXPECT_EQ(Ask("SELECT id FROM orders WHERE id IN $ids", {{"ids", Json::Array({1, 3})}}),
            "id; 1; 3");
  EXPECT_THAT(Ask("SELECT $a"), StartsWith("bad_parameter: The parameter $a has no value"));
  EXPECT_THAT(Ask("SELECT 1", {{"a", 1}}),
              StartsWith("bad_parameter: The parameter $a is not used"));
  EXPECT_THAT(Ask("SELECT $a", {{"a", "\xff"}}), StartsWith("bad_parameter: "));
}

TEST_F(SelectTest, ErrorsSayWhatWhereAndWhatToDo) {
  ExpectRefusals({
      {" -- nothing", "bad_sql: The SQL is empty."},
      {"SELECT '\xff'", "bad_sql: The SQL is not UTF-8"},
      {"SELECT (1", "bad_sql: The SQL ends too early."},
      {"SELECT 'a", "bad_sql: The SQL goes wrong at line 1, column 8: unterminated quoted string"},
      {"SELECT 'é'\nFROM orders WHERE FROM",
       "bad_sql: The SQL goes wrong at line 2, column 19, near \"FROM\"."},
      {"SELECT pricee FROM orders",
       "unknown_column: There is no column pricee at line 1, column 8. Did you mean price? "},
      {"SELECT o.itme FROM orders o",
       "unknown_column: There is no column itme at line 1, column 8. Did you mean item? "},
      {"SELECT properties.mga FROM quakes",
       "unknown_column: There is no column properties.mga at line 1, column 8. Did you mean "
       "properties.mag? "},
      {"SELECT * EXCLUDE (pric) FROM orders",
       "unknown_column: There is no column pric. Did you mean price? "},
      {"SELECT x.id FROM orders",
       "unknown_column: No table or column is called x at line 1, column 8."},
      {"SELECT lenght(item) FROM orders",
       "sql_not_allowed: The function lenght at line 1, column 8 is unknown or not allowed. Did "
       "you mean length? "},
      {"SELECT upper(id) FROM orders",
       "bad_sql: The SQL cannot run at line 1, column 8: No function matches"},
      {"SELECT id, count(*) FROM orders",
       "bad_sql: The SQL cannot run at line 1, column 8: column \"id\" must appear"},
      {"SELECT item::INT FROM orders",
       "query_failed: The query failed at line 1, column 12: Could not convert string 'p"},
      {"SELECT if(range < 900000, 0, error('late')) FROM range(999999) WHERE range % 9 = 0",
       "query_failed: The query failed: late."},
  });
}

TEST_F(SelectTest, ADamagedFileIsReportedWithoutItsPath) {
  const std::string& path = bindings().at("orders").parquet_paths[1];
  const auto names_only_the_table =
      AllOf(HasSubstr("varve verify orders"), Not(HasSubstr(scratch().path().string())));
  File::Create(path).Write("This is no Parquet file.");
  EXPECT_THAT(Ask("FROM orders"), names_only_the_table);
  std::filesystem::remove(path);
  EXPECT_THAT(Ask("FROM orders"), names_only_the_table);
}

}  // namespace
}  // namespace varve::engine
