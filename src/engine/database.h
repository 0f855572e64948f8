// A DuckDB database for one statement at a time: locked, in UTC, and able to read only given files.
//
// Starting one takes longer than many a query, so a process keeps one between statements. A
// statement's tables and transaction end with its connection, and so nothing of it stays behind.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace duckdb {
class Connection;
}  // namespace duckdb

namespace varve::engine {

class Database {
 public:
  explicit Database(std::span<const std::string> readable_paths);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  // Stops whatever still runs.
  ~Database();

  // It is in a transaction.
  duckdb::Connection& connection() const { return *connection_; }

  // Made on first use, and removed at the end.
  const std::string& spill_folder() const;

  // For a statement that adds functions of its own, which no other may meet.
  void NeverReuse() { is_reusable_ = false; }

 private:
  struct Started;

  static std::unique_ptr<Started> Swap(std::unique_ptr<Started> spare);

  std::unique_ptr<Started> started_;
  std::unique_ptr<duckdb::Connection> connection_;
  bool is_reusable_ = true;
};

}  // namespace varve::engine
