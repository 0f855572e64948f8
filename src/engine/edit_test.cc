#include "engine/edit.h"

#include <set>

#include "engine/test_tables.h"

namespace varve::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto kActions = Spelled("insert", "update", "delete");

class EditTest : public TestTables {
 protected:
  // "delete 0,1 | insert id; 5": the steps that have rows. Only an insert shows its names.
  std::string Steps(std::string_view sql, const Parameters& parameters = {}) const {
    return OrRefusal([&] {
      std::vector<std::string> steps;
      Edit(sql).Run(bindings(), parameters, [&](EditAction action, Answer& rows) {
        const std::string shown = Show(rows);
        if (!shown.contains(';')) return;
        steps.push_back(
            fmt::format("{} {}", kActions[std::to_underlying(action)],
                        shown.substr(action == EditAction::kInsert ? 0 : shown.find(';') + 2)));
      });
      return Join(steps, " | ");
    });
  }

  void ExpectSteps(const std::vector<Case>& cases) const {
    for (const auto& [sql, expected] : cases) EXPECT_EQ(Steps(sql), expected) << sql;
  }
};

TEST_F(EditTest, NamesItsTables) {
  const Edit edit(
      "WITH orders AS (FROM b) DELETE FROM Orders USING orders o, c WHERE id IN (FROM d)");
  EXPECT_EQ(edit.target(), "orders");
  EXPECT_THAT(edit.tables(), ElementsAre("orders", "b", "d", "c"));
}

TEST_F(EditTest, Inserts) {
  ExpectSteps({
      {"INSERT INTO orders VALUES (4, 'cap', DEFAULT), (5, NULL, 2.50)",
       "insert id,item,price; 4,cap,-; 5,-,2.50"},
      {"INSERT INTO orders (PRICE, id) SELECT price * 2, id + 10 FROM orders WHERE id < 3 ORDER BY "
       "id DESC",
       "insert price,id; 8.00,12; 3.00,11"},
      {"WITH n AS (SELECT 'cap' ITEM, 9 id) INSERT INTO orders BY NAME FROM n",
       "insert item,id; cap,9"},
      {"INSERT INTO orders WITH n AS (FROM orders LIMIT 1) FROM n",
       "insert id,item,price; 1,pen,1.50"},
      {"INSERT INTO orders DEFAULT VALUES", "insert id,item,price; -,-,-"},
      {"INSERT INTO orders (id) VALUES ((SELECT max(id) + 1 FROM orders))", "insert id; 4"},
      {"INSERT INTO quakes (properties.place.name, \"properties.mag\") VALUES ('Oslo', 1)",
       "insert properties.place.name,properties.mag; Oslo,1"},
  });
}

TEST_F(EditTest, NewValuesAreNeverRounded) {
  ExpectSteps({
      {"INSERT INTO orders (price) VALUES (1.005), (1e3), ('x'), (123456789012345678901234567890), "
       "(- /* 7 */ 1_0.00000000000000000000000000000000000000001), (1e-999)",
       "insert price; 1.005; 1e3; x; 123456789012345678901234567890; "
       "-10.00000000000000000000000000000000000000001; 1e-999"},
      {"INSERT INTO orders (price) VALUES (1.005), (1 + 1), (2 + 2), (1 / 2), ('x')",
       "insert price; 1.005 | insert price; 2; 4 | insert price; 0.5 | insert price; x"},
      {"UPDATE orders SET price = price * 1.001, id = 1.5 WHERE id = 2",
       "update 0,1,1.5,ink,4.00400,-"},
  });
  EXPECT_EQ(
      Steps("INSERT INTO orders VALUES ($id, $item, $price)",
            {{"id", Json::Number("9007199254740993e0")}, {"item", Json()}, {"price", "1.005"}}),
      "insert id,item,price; 9007199254740993e0,-,1.005");
  for (const char* list : {"(9007199254740993), (1e3)", "(1), ('1.5')",
                           "(0.00000000000000000000000000001), (12345678901234567890.5)"}) {
    EXPECT_THAT(Steps(fmt::format("INSERT INTO orders (id) FROM (VALUES {})", list)),
                HasSubstr("would change"))
        << list;
  }
}

TEST_F(EditTest, Deletes) {
  Bind("none", "a int64", {});
  ExpectSteps({
      {"DELETE FROM orders", "delete 0,0; 0,1; 1,0"},
      {"DELETE FROM orders o WHERE o.id > 1", "delete 0,1; 1,0"},
      {"DELETE FROM orders WHERE _extra.gift", "delete 0,0"},
      {"DELETE FROM orders USING quakes q, range(3) WHERE orders.id <= q.properties.mag - 2",
       "delete 0,0; 0,1"},
      {"DELETE FROM none WHERE a = 1", ""},
  });
}

TEST_F(EditTest, Updates) {
  ExpectSteps({
      {"UPDATE orders SET item = id, id = item WHERE id <> 2",
       R"(update 0,0,pen,1,1.50,{"gift":true}; 1,0,pad,3,-,-)"},
      {"UPDATE orders o SET (item, o.price) = ('cap', DEFAULT) WHERE id = 2",
       "update 0,1,2,cap,-,-"},
      {"UPDATE quakes SET properties.mag = properties.mag + 1, properties.place.name = 'x' WHERE "
       "id = 'b'",
       "update 0,1,b,3.0,x,-"},
      {"UPDATE orders SET price = v.p FROM (VALUES (3, 7.5), (2, 1.0), (8, 0)) v(k, p) WHERE id = "
       "k",
       "update 0,1,2,ink,1.0,-; 1,0,3,pad,7.5,-"},
      {"UPDATE orders SET price = (SELECT max(price) FROM orders) WHERE price IS NULL",
       "update 1,0,3,pad,4.00,-"},
  });
}

TEST_F(EditTest, Merges) {
  const std::string merge =
      "MERGE INTO orders t USING (VALUES (7, 'cap', NULL), (2, 'dye', NULL), (1, 'old', NULL), "
      "(5, 'old', NULL)) s(id, item, price) ";
  ExpectSteps({
      {merge + "ON t.id = s.id WHEN MATCHED AND s.item = 'old' THEN DELETE "
               "WHEN MATCHED THEN UPDATE SET item = coalesce(s.price, t.item || s.item) "
               "WHEN NOT MATCHED AND item <> 'old' THEN INSERT (item, id) VALUES (item, id * 2) "
               "WHEN NOT MATCHED BY SOURCE THEN UPDATE SET price = id",
       "delete 0,0 | update 0,1,2,inkdye,4.00,- | update 1,0,3,pad,3,- | insert item,id; cap,14"},
      {merge + "USING (id) WHEN MATCHED AND id = 1 THEN DO NOTHING WHEN MATCHED THEN UPDATE SET * "
               "WHEN NOT MATCHED THEN INSERT *",
       "update 0,1,2,dye,-,- | insert id,item,price; 7,cap,-; 5,old,-"},
      {merge + "ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE", "delete 1,0"},
      {merge + "ON t.id = s.id WHEN MATCHED AND t.id = 2 THEN UPDATE SET id = if(s.id = 2, 0, "
               "error('!'))",
       "update 0,1,0,ink,4.00,-"},
      {"MERGE INTO quakes USING orders o ON quakes.id = 'a' AND o._extra.gift "
       "WHEN MATCHED THEN UPDATE SET properties.mag = price, _extra = o._extra",
       R"(update 0,0,a,1.50,Fiji,{"gift":true})"},
      {"WITH s AS (SELECT 'z' id, 1 \"properties.mag\") MERGE INTO quakes USING s USING "
       "(properties.mag) "
       "WHEN NOT MATCHED THEN INSERT (id, properties.mag) VALUES (id, s.properties.mag)",
       "insert id,properties.mag; z,1"},
  });
}

TEST_F(EditTest, AStarPairsColumnsByNameWhereItCan) {
  for (const auto& [source, expected] : std::vector<Case>{
           {"2 price, 'a' item, 9 id", "insert price,item,id; 2,a,9"},
           {"'new' op, 9 id, 'a' item, 2 price", "insert id,item,price; 9,a,2"},
           {"'a' item, 9 id", "insert item,id; a,9"},
           {"9 id, 'a', 2", "insert id,item,price; 9,a,2"},
           {"'a' itme, 9 id, 2 price",
            "unknown_column: orders has no column itme. Did you mean item?"},
       }) {
    EXPECT_THAT(
        Steps(fmt::format(
            "MERGE INTO orders USING (SELECT {}) ON false WHEN NOT MATCHED THEN INSERT *", source)),
        StartsWith(expected));
  }
}

TEST_F(EditTest, ARowMatchedTwiceIsRefusedWhicheverClausesApply) {
  for (const char* sql : {
           "UPDATE orders SET item = 'x' FROM (VALUES (2), (1), (2)) s(k) WHERE id = k",
           "MERGE INTO orders USING (VALUES (2), (2)) s(k) ON id = k WHEN MATCHED AND false THEN "
           "DELETE",
           "MERGE INTO orders USING (VALUES (2), (2)) s(k) ON id = k WHEN NOT MATCHED THEN INSERT "
           "(id) VALUES (k)",
       }) {
    EXPECT_THAT(Steps(sql), StartsWith("ambiguous_match: 2 source rows match one row of orders, "
                                       "the one with id = 2, item = ink"));
  }
}

TEST_F(EditTest, AMergeDecidesEachRowOnce) {
  constexpr int kRows = 150'000;
  Bind("t", "id int64", {fmt::format("SELECT range id FROM range({})", kRows)});
  std::multiset<std::string> places;
  std::set<std::string> matched;
  std::vector<std::string> inserted;
  Edit(
      "MERGE INTO t USING (FROM t WHERE random() < 0.9) s ON t.id = s.id AND random() < 0.9 "
      "WHEN MATCHED AND random() < 0.5 THEN DELETE WHEN MATCHED THEN UPDATE SET id = s.id "
      "WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN NOT MATCHED THEN INSERT *")
      .Run(bindings(), {}, [&](EditAction action, Answer& rows) {
        while (const Batch batch = rows.Next()) {
          for (int64_t row = 0; row < batch->num_rows(); ++row) {
            const auto cell = [&](int i) { return CellText(*batch->column(i), row, Type::kInt64); };
            if (action == EditAction::kInsert) {
              inserted.push_back(cell(0));
              continue;
            }
            places.insert(cell(1));
            if (action != EditAction::kUpdate) continue;
            ASSERT_EQ(cell(1), cell(2));
            matched.insert(cell(2));
          }
        }
      });
  EXPECT_EQ(places.size(), kRows);
  EXPECT_EQ(std::ranges::adjacent_find(places), places.end());
  EXPECT_FALSE(inserted.empty());
  EXPECT_TRUE(std::ranges::none_of(inserted, [&](auto& id) { return matched.contains(id); }));
}

TEST_F(EditTest, ThePlaceCannotBeSeen) {
  Bind("t", "file_index int64; file_row_number int64", {"SELECT 7 file_index, 8 file_row_number"});
  ExpectSteps({
      {"UPDATE t SET file_index = file_row_number WHERE file_index = 7", "update 0,0,8,8"},
      {"UPDATE t SET file_index = t", R"(update 0,0,{"file_index":7,"file_row_number":8},8)"},
      {"MERGE INTO t USING (SELECT 1 a) s ON true WHEN MATCHED THEN UPDATE SET file_index = "
       "(SELECT s)",
       R"(update 0,0,{"a":1},8)"},
  });
  for (const char* value : {"file_row_number", "rowid", "\"#row\"", "#6", "(SELECT #6)",
                            "COLUMNS('row')", "(SELECT orders.*)",
                            "\"row\x1f"
                            "1\"",
                            "orders['row\x1f"
                            "1']"}) {
    EXPECT_THAT(Steps(fmt::format("UPDATE orders SET id = {}", value)),
                testing::MatchesRegex("(unknown_column|bad_sql|sql_not_allowed): .*"))
        << value;
  }
}

TEST_F(EditTest, RefusesWhatItCannotDoExactly) {
  const std::string merge = "MERGE INTO orders USING quakes q ON false WHEN ";
  for (const auto& [sql, expected] : std::vector<Case>{
           {"SELECT 1", "sql_not_allowed: A SELECT is not an edit. Run it with `varve query`."},
           {"DROP TABLE orders", "sql_not_allowed: DROP statements"},
           {"DELETE FROM orders; DELETE FROM quakes", "sql_not_allowed: The SQL holds 2"},
           {"DELETE FROM orders RETURNING id", "sql_not_allowed: RETURNING"},
           {"INSERT INTO orders (id) VALUES (1) ON CONFLICT DO NOTHING",
            "sql_not_allowed: ON CONFLICT"},
           {"INSERT OR REPLACE INTO orders (id) VALUES (1)", "sql_not_allowed: ON CONFLICT"},
           {"INSERT INTO main.orders VALUES (1)", "sql_not_allowed: The qualified name"},
           {"INSERT INTO orders FROM 'a.csv'", "sql_not_allowed: The file name"},
           {"INSERT INTO orders (id) VALUES (stats(1))", "sql_not_allowed: The function stats"},
           {"WITH a AS (FROM glob('*')) DELETE FROM orders", "sql_not_allowed: The table function"},
           {"DELETE FROM orders USING glob('*')", "sql_not_allowed: The table function"},
           {"UPDATE orders SET id = 1 WHERE stats(id)", "sql_not_allowed: The function stats"},
           {merge + "MATCHED AND stats(1) THEN DELETE", "sql_not_allowed: The function stats"},
           {"UPDATE orders SET prize = 1",
            "unknown_column: orders has no column prize. Did you mean price?"},
           {"UPDATE orders SET id = prize",
            "unknown_column: There is no column prize at line 1, column 24."},
           {"UPDATE orders SET id = 1, ID = 2", "bad_sql: The column id is given two values."},
           {"INSERT INTO orders (id, id) VALUES (1, 2)",
            "bad_sql: The column id is given two values."},
           {"INSERT INTO orders VALUES (1)", "bad_sql: The insert gives 1 value for 3 columns"},
           {"UPDATE orders SET id = unnest([1, 2])",
            "bad_sql: The expression at line 1, column 24"},
           {"UPDATE orders SET id = max(id)", "bad_sql: The expression"},
           {"UPDATE orders SET id = row_number() OVER ()", "bad_sql: The expression"},
           {merge + "NOT MATCHED THEN DELETE", "bad_sql: A WHEN clause"},
           {merge + "NOT MATCHED THEN INSERT (id) VALUES (price)", "unknown_column: "},
           {merge + "NOT MATCHED THEN ERROR 'new ' || id",
            "query_failed: A row met an ERROR clause of the MERGE: new a."},
       }) {
    EXPECT_THAT(Steps(sql), StartsWith(expected)) << sql;
  }
}

}  // namespace
}  // namespace varve::engine
