#include "catalog/copy.h"

#include <fmt/format.h>

#include <ranges>

#include "base/text.h"

namespace varve::catalog {
namespace {

constexpr size_t kRowsAtOnce = 32;

struct Table {
  std::string name;
  std::vector<std::string> columns;
};

// From an empty catalog, in the order in which they are made, so each follows those it refers to.
std::vector<Table> Tables() {
  Catalog empty([](bool) { return nullptr; });
  std::vector<Table> tables;
  for (const Row& row : empty.Run(
           "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = "
           "'table' AND t.name <> 'migrations' ORDER BY t.rowid, c.cid")) {
    if (tables.empty() || tables.back().name != row.Text(0)) tables.push_back({row.Text(0)});
    tables.back().columns.push_back(row.Text(1));
  }
  return tables;
}

void Insert(Catalog& to, const Table& table, std::vector<Row> rows) {
  std::string sql = fmt::format("INSERT INTO {} ({}) VALUES ", table.name, Join(table.columns));
  std::vector<Value> values;
  for (Row& row : rows) {
    sql += values.empty() ? "(" : ", (";
    for (size_t i = 0; i < table.columns.size(); ++i) {
      values.push_back(std::move(row.values[i]));
      sql += fmt::format("{}${}", i == 0 ? "" : ", ", values.size());
    }
    sql += ')';
  }
  to.Run(sql, values);
}

void CopyFromSqlite(Catalog& from, Catalog& to, const Table& table) {
  const std::string page =
      fmt::format("SELECT {}, rowid FROM {} WHERE rowid > $1 ORDER BY rowid LIMIT {}",
                  Join(table.columns), table.name, kRowsAtOnce);
  for (int64_t after = 0;;) {
    std::vector<Row> rows = from.Run(page, {after});
    if (rows.empty()) return;
    after = rows.back().Integer(table.columns.size());
    Insert(to, table, std::move(rows));
  }
}

void CopyFromPostgres(Catalog& from, Catalog& to, const Table& table) {
  from.Run(fmt::format("DECLARE all_{0} NO SCROLL CURSOR FOR SELECT {1} FROM {0}", table.name,
                       Join(table.columns)));
  const std::string page = fmt::format("FETCH {} FROM all_{}", kRowsAtOnce, table.name);
  for (std::vector<Row> rows = from.Run(page); !rows.empty(); rows = from.Run(page))
    Insert(to, table, std::move(rows));
  from.Run("CLOSE all_" + table.name);
}

}  // namespace

void CopyCatalog(Catalog& from, Catalog& to) {
  const std::vector<Table> tables = Tables();
  const auto copy = from.dialect() == Dialect::kSqlite ? CopyFromSqlite : CopyFromPostgres;
  to.Establish();
  from.ReadTogether([&] {
    to.Transact([&] {
      for (const Table& table : std::views::reverse(tables)) to.Run("DELETE FROM " + table.name);
      for (const Table& table : tables) copy(from, to, table);
    });
  });
}

}  // namespace varve::catalog
