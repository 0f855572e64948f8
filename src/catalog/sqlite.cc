#include "catalog/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/file_lock.h"

namespace varve::catalog {
namespace {

constexpr int kLockWaitMs = 60'000;
constexpr int kRetryMs = 5;

Value ReadValue(sqlite3_stmt* statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return sqlite3_column_int64(statement, column);
    default:
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      return std::string(text, sqlite3_column_bytes(statement, column));
  }
}

// SQLite numbers $1 and $2 in order of appearance, so they are bound by name.
int Bind(sqlite3_stmt* statement, size_t number, const Value& value) {
  const int index = sqlite3_bind_parameter_index(statement, fmt::format("${}", number).c_str());
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, index);
}

struct LockedFile final : Lock {
  LockedFile(const std::filesystem::path& path, Wait wait)
      : file(path, wait == Wait::kYes ? FileLock::Wait::kYes : FileLock::Wait::kNo) {}

  bool IsStillHeld() override { return file.is_held(); }

  FileLock file;
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(std::string path) : path_(std::move(path)) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path_.c_str(), &opened);
    connection_.reset(opened);
    Check(status);
    sqlite3_busy_timeout(opened, kLockWaitMs);
    UseWriteAheadLog();
    Check(Execute("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"));
  }

  std::vector<Row> Run(std::string_view sql, const std::vector<Value>& parameters) override {
    sqlite3_stmt* prepared = Prepare(sql);
    const Statement in_use(prepared, sqlite3_reset);
    sqlite3_clear_bindings(prepared);
    for (size_t i = 0; i < parameters.size(); ++i) Check(Bind(prepared, i + 1, parameters[i]));
    std::vector<Row> rows;
    int status = SQLITE_OK;
    while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
        row.values.push_back(ReadValue(prepared, column));
      }
    }
    Check(status);
    return rows;
  }

  void Transact(const std::function<void()>& work) override {
    Check(Execute("BEGIN IMMEDIATE"));
    try {
      work();
      Check(Execute("COMMIT"));
    } catch (...) {
      Execute("ROLLBACK");
      throw;
    }
  }

  std::unique_ptr<Lock> TakeLock(const std::string& name, Lock::Wait wait) override {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / "locks";
    MakeFolders(folder);
    auto lock = std::make_unique<LockedFile>(folder / name, wait);
    return lock->IsStillHeld() ? std::move(lock) : nullptr;
  }

  Dialect dialect() const override { return Dialect::kSqlite; }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  // Values are always parameters, so there are only so many texts.
  sqlite3_stmt* Prepare(std::string_view sql) {
    if (const auto known = statements_.find(sql); known != statements_.end())
      return known->second.get();
    sqlite3_stmt* prepared = nullptr;
    Check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &prepared,
                             nullptr));
    statements_.emplace(sql, Statement(prepared, sqlite3_finalize));
    return prepared;
  }

  int Execute(const char* sql) {
    return sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr);
  }

  // The one statement that does not wait for a lock by itself, when two processes make the file.
  void UseWriteAheadLog() {
    int status = SQLITE_BUSY;
    for (int waited = 0; waited < kLockWaitMs; waited += sqlite3_sleep(kRetryMs)) {
      status = Execute("PRAGMA journal_mode = WAL");
      if (status != SQLITE_BUSY) break;
    }
    Check(status);
  }

  void Check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_DONE) return;
    std::string message = fmt::format("Could not use the catalog at {}: {}.", path_,
                                      sqlite3_errmsg(connection_.get()));
    if (status == SQLITE_FULL) {
      throw MachineFailure("disk_full", std::move(message), "Free some space and try again.");
    }
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
      throw CorruptFile(MachineFailure("catalog_failed", std::move(message), kCorruptFileHint));
    }
    throw MachineFailure("catalog_failed", std::move(message),
                         "Check its permissions and the disk, then try again.");
  }

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements_;
};

}  // namespace

std::unique_ptr<Database> OpenSqlite(const std::filesystem::path& file) {
  MakeFolders(file.parent_path());
  return std::make_unique<Sqlite>(std::filesystem::absolute(file));
}

std::unique_ptr<Database> OpenSqliteInMemory() { return std::make_unique<Sqlite>(":memory:"); }

}  // namespace varve::catalog
