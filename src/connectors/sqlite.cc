#include <fmt/format.h>
#include <sqlite3.h>

#include <ranges>
#include "base/text.h"
#include "connectors/database.h"

namespace varve::connectors {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

constexpr unsigned Class(int storage_class) { return 1U << static_cast<unsigned>(storage_class); }
constexpr unsigned kNumbers = Class(SQLITE_INTEGER) | Class(SQLITE_FLOAT);

// SQLite holds a column to no type, so each that it may have is tried on every value.
struct Candidate {
  int column = 0;
  Type type;
  unsigned classes = 0;  // Those of the values that it takes.
  bool fits = true;
};

std::optional<Candidate> DeclaredCandidate(int column, const std::string& declared) {
  if (declared.contains("bool")) return Candidate{column, Type::kBool, Class(SQLITE_INTEGER)};
  if (declared == "date") return Candidate{column, Type::kDate, Class(SQLITE_TEXT)};
  if (declared == "time") return Candidate{column, Type::kTime, Class(SQLITE_TEXT)};
  if (declared == "json") return Candidate{column, Type::kJson, Class(SQLITE_TEXT) | kNumbers};
  if (declared.contains("time")) return Candidate{column, Type::kTimestamp, Class(SQLITE_TEXT)};
  if (declared.contains("blob")) return Candidate{column, Type::kBinary, Class(SQLITE_BLOB)};
  if (declared.contains("char") || declared.contains("text") || declared.contains("clob")) {
    return Candidate{column, Type::kText, Class(SQLITE_TEXT)};
  }
  if (declared.contains("real") || declared.contains("floa") || declared.contains("doub")) {
    return Candidate{column, Type::kFloat64, kNumbers};
  }
  if (!declared.starts_with("decimal") && !declared.starts_with("numeric")) return std::nullopt;
  try {
    return Candidate{column, Type::Parse("decimal" + declared.substr(7)), kNumbers};
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> ValueAt(sqlite3_stmt* statement, int column) {
  const int kind = sqlite3_column_type(statement, column);
  if (kind == SQLITE_NULL) return std::nullopt;
  if (kind == SQLITE_INTEGER) return fmt::to_string(sqlite3_column_int64(statement, column));
  if (kind == SQLITE_FLOAT) return fmt::to_string(sqlite3_column_double(statement, column));
  const void* const bytes = kind == SQLITE_TEXT ? sqlite3_column_text(statement, column)
                                                : sqlite3_column_blob(statement, column);
  const size_t size = sqlite3_column_bytes(statement, column);
  return size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size);
}

void AddValue(sqlite3_stmt* statement, int column, size_t place, TextRows& rows) {
  const bool is_blob = sqlite3_column_type(statement, column) == SQLITE_BLOB;
  rows.Add(place, ValueAt(statement, column), is_blob ? Type::kBinary : Type::kText);
}

class Sqlite : public Database {
 public:
  explicit Sqlite(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(endpoint_.location.path.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
    file_.reset(opened);
    if (status != SQLITE_OK) throw endpoint_.Unreachable(sqlite3_errstr(status));
    sqlite3_busy_timeout(opened, 30'000);
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_progress_handler(
        opened, 1'000'000,
        [](void* self) { return static_cast<Endpoint*>(self)->abandoned() ? 1 : 0; }, &endpoint_);
    Step(Prepare("BEGIN"));
  }

  std::string Product() override { return fmt::format("SQLite {}", sqlite3_libversion()); }

  std::vector<Relation> Relations() override {
    std::vector<Relation> relations;
    for (const TextRow& row : Ask("SELECT name, type FROM sqlite_schema WHERE type IN ('table', "
                                  "'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1")) {
      relations.push_back({"", *row[0], row[1] == "view"});
    }
    return relations;
  }

  std::vector<std::string> KeyOf(const Relation& relation) override {
    return FirstColumn(
        Ask(fmt::format("SELECT name FROM pragma_table_info({}) WHERE pk > 0 ORDER BY pk",
                        QuoteText(relation.name))));
  }

  Columns Describe(const std::string& sql) override {
    const Statement statement = Prepare(sql);
    Columns columns;
    std::vector<Candidate> candidates;
    for (int i = 0; i < sqlite3_column_count(statement.get()); ++i) {
      columns.push_back({.name = sqlite3_column_name(statement.get(), i)});
      const char* const declared = sqlite3_column_decltype(statement.get(), i);
      if (const auto first = DeclaredCandidate(i, Lower(declared == nullptr ? "" : declared)))
        candidates.push_back(*first);
      candidates.push_back({i, Type::kInt64, Class(SQLITE_INTEGER)});
      candidates.push_back({i, Type::kFloat64, kNumbers});
      candidates.push_back({i, Type::kBinary, Class(SQLITE_BLOB)});
    }
    while (!candidates.empty() && TryOnSomeRows(statement, candidates)) endpoint_.StopIfAbandoned();
    for (const Candidate& candidate : std::views::reverse(candidates)) {
      if (candidate.fits) columns[candidate.column].type = candidate.type;
    }
    return columns;
  }

  RowStream Read(const std::string& sql, const Columns& columns) override {
    return RowByRow(columns.size(),
                    [this, count = std::ssize(columns), statement = Prepare(sql)](TextRows& rows) {
                      if (!Step(statement)) return false;
                      for (int i = 0; i < count; ++i) AddValue(statement.get(), i, i, rows);
                      return true;
                    });
  }

  std::vector<TextRow> Ask(const std::string& sql) override {
    std::vector<TextRow> rows;
    for (const Statement statement = Prepare(sql); Step(statement);) {
      TextRow& row = rows.emplace_back(sqlite3_column_count(statement.get()));
      for (int i = 0; i < std::ssize(row); ++i) row[i] = ValueAt(statement.get(), i);
    }
    return rows;
  }

  std::string QuoteName(std::string_view name) override { return Enclosed(name, '`'); }
  std::string QuoteText(std::string_view text) override { return Enclosed(text, '\''); }

 private:
  Statement Prepare(const std::string& sql) {
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(file_.get(), sql.c_str(), -1, &prepared, &rest) != SQLITE_OK)
      throw Failure();
    Statement statement(prepared, sqlite3_finalize);
    if (statement && Trim(rest).empty() && sqlite3_stmt_readonly(prepared) != 0) return statement;
    throw endpoint_.Refused("that is not one statement that only reads", "Give one SELECT.");
  }

  bool Step(const Statement& statement) {
    const int status = sqlite3_step(statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) throw Failure();
    return status == SQLITE_ROW;
  }

  // False once there are no more.
  bool TryOnSomeRows(const Statement& statement, std::vector<Candidate>& candidates) {
    TextRows rows(candidates.size());
    bool has_more = true;
    while (!rows.IsFull() && (has_more = Step(statement))) {
      for (size_t i = 0; i < candidates.size(); ++i) {
        Candidate& candidate = candidates[i];
        candidate.fits &= ((candidate.classes | Class(SQLITE_NULL)) &
                           Class(sqlite3_column_type(statement.get(), candidate.column))) != 0;
        candidate.fits ? AddValue(statement.get(), candidate.column, i, rows) : rows.AddNull(i);
      }
    }
    Columns columns(candidates.size());
    for (size_t i = 0; i < columns.size(); ++i) columns[i].type = candidates[i].type;
    const formats::RawBlock block = std::move(rows).Typed(columns);
    for (size_t i = 0; i < columns.size(); ++i)
      candidates[i].fits &= block.fields[i].faults.empty();
    return has_more;
  }

  Error Failure() const {
    endpoint_.StopIfAbandoned();
    return endpoint_.Refused(sqlite3_errmsg(file_.get()),
                             "Check the file, and the table or query.");
  }

  Endpoint endpoint_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> file_{nullptr, sqlite3_close_v2};
};

}  // namespace

std::shared_ptr<Database> OpenSqlite(const Endpoint& endpoint) {
  return std::make_shared<Sqlite>(endpoint);
}

}  // namespace varve::connectors
