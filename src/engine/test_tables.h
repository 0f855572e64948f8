// For tests: small datasets in Parquet files, and answers as text.
#pragma once

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <duckdb.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "base/cells.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "engine/select.h"
#include "engine/sql_text.h"

namespace varve::engine {

// "a,b; 1,x; 2,-": the names, then each row, with - for null.
inline std::string Show(Answer& answer) {
  const Columns& columns = answer.columns();
  std::string shown = Join(NamesOf(columns), ",");
  while (const Batch batch = answer.Next()) {
    Check(batch->ValidateFull());
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      for (int i = 0; i < batch->num_columns(); ++i) {
        const arrow::Array& array = *batch->column(i);
        shown += i == 0 ? "; " : ",";
        shown += array.IsNull(row) ? "-" : CellText(array, row, columns[i].type);
      }
    }
  }
  return shown;
}

// What `work` gives, or else "code: message hint".
template <class Work>
std::string OrRefusal(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    EXPECT_FALSE(error.hint.empty());
    EXPECT_FALSE(IsPrivateName(error.message + error.hint)) << error.message;
    return fmt::format("{}: {} {}", error.code, error.message, error.hint);
  }
}

struct Case {
  std::string sql;
  std::string expected;
};

class TestTables : public testing::Test {
 protected:
  TestTables() {
    Bind("orders", "id int64; item text; price decimal(6,2); _extra json",
         {R"(FROM (VALUES (1, 'pen', 1.50, '{"gift":true}'), (2, 'ink', 4.00, NULL))
                  t(id, item, price, _extra))",
          "SELECT 3 AS id, 'pad' AS item"});
    Bind("quakes", "id text; properties.mag float64; properties.place.name text; _extra json",
         {R"(FROM (VALUES ('a', 4.5, 'Fiji'), ('b', 2.0, 'Peru'))
                  t(id, "properties.mag", "properties.place.name"))"});
  }

  // `columns` is "name type; name type". Each query gives one file.
  void Bind(const std::string& table, std::string_view columns,
            const std::vector<std::string>& queries, const std::string& folder = "files") {
    Binding binding;
    for (const std::string& column : Split(columns, ';')) {
      const std::vector<std::string> words = Split(Trim(column), ' ');
      binding.columns.push_back({.name = words[0], .type = Type::Parse(words[1])});
    }
    MakeFolders(scratch_.path() / folder);
    for (const std::string& query : queries) {
      const std::string path = scratch_.path() / folder /
                               fmt::format("{}{}.parquet", table, binding.parquet_paths.size());
      Execute(fmt::format("COPY ({}) TO {} (COMPRESSION uncompressed)", query, QuoteText(path)));
      binding.parquet_paths.push_back(path);
    }
    bindings_[table] = std::move(binding);
  }

  std::string Ask(std::string_view sql, const Parameters& parameters = {}) const {
    return OrRefusal([&] { return Show(*Select(sql).Run(bindings_, parameters)); });
  }

  void Restrict(const std::string& table, std::optional<Restriction> restriction) {
    bindings_.at(table).restriction = std::move(restriction);
  }

  const ScratchFolder& scratch() const { return scratch_; }
  const Bindings& bindings() const { return bindings_; }

 private:
  static void Execute(const std::string& sql) {
    duckdb_database database = nullptr;
    duckdb_connection connection = nullptr;
    duckdb_result result;
    duckdb_open(nullptr, &database);
    duckdb_connect(database, &connection);
    EXPECT_EQ(duckdb_query(connection, sql.c_str(), &result), DuckDBSuccess)
        << duckdb_result_error(&result);
    duckdb_destroy_result(&result);
    duckdb_disconnect(&connection);
    duckdb_close(&database);
  }

  ScratchFolder scratch_;
  Bindings bindings_;
};

}  // namespace varve::engine
