// The SQL database under the catalog.
//
// The catalog's statements are written in what SQLite and PostgreSQL share, with $1, $2 and so on
// for parameters, so that another database needs only this interface.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace varve::catalog {

using Value = std::variant<std::monostate, int64_t, std::string>;

struct Row {
  std::vector<Value> values;

  bool IsNull(size_t column) const { return values[column].index() == 0; }
  int64_t Integer(size_t column) const { return std::get<int64_t>(values[column]); }
  const std::string& Text(size_t column) const { return std::get<std::string>(values[column]); }
};

// Held against every thread and process that shares the catalog, until it is dropped or its
// process ends.
class Lock {
 public:
  enum class Wait : bool { kNo, kYes };

  virtual ~Lock() = default;

  // False if it has been lost, as when the database was restarted.
  virtual bool IsStillHeld() = 0;
};

enum class Dialect { kSqlite, kPostgres };

// One connection, for one thread at a time. A failure is thrown as a machine failure.
class Database {
 public:
  virtual ~Database() = default;

  // Runs one statement. Outside a transaction, what it wrote is durable when it returns.
  virtual std::vector<Row> Run(std::string_view sql, const std::vector<Value>& parameters) = 0;

  // Runs `work` as if no other writer ran meanwhile, and undoes it if it throws. Does not nest.
  virtual void Transact(const std::function<void()>& work) = 0;

  // Null if another has it and `wait` is kNo. `name` could be a file's. The lock may outlive this.
  virtual std::unique_ptr<Lock> TakeLock(const std::string& name, Lock::Wait wait) = 0;

  // For the few statements that the two cannot share.
  virtual Dialect dialect() const = 0;
};

}  // namespace varve::catalog
