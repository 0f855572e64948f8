// One connection to the catalog's PostgreSQL, for one thread at a time. Only its source knows
// libpq.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "catalog/database.h"

struct pg_conn;
struct pg_result;

namespace varve::catalog::postgres {

// For a link, or for the writer's turn.
constexpr std::chrono::seconds kLongestWait{60};

struct Address {
  // Refuses with `bad_setting`, and never quotes the URL.
  Address(std::string given, std::chrono::seconds its_lease);

  std::string url;
  std::string shown;  // Without the user or password.
  std::chrono::seconds lease;
};

class Link {
 public:
  // It is closed if an answer takes longer than `patience`.
  Link(const Address& address, std::chrono::seconds patience);

  // Text may hold any bytes, though PostgreSQL's cannot. Booleans come back as 0 and 1.
  std::vector<Row> Run(std::string_view sql, const std::vector<Value>& parameters);

  // Several statements, with no parameters.
  void RunScript(const std::string& sql);

  // Fails with `outcome_unknown` if the link breaks meanwhile.
  void Commit();

  // False once the server is known to have gone. It sends nothing, and never waits.
  bool IsOpen();
  bool IsInTransaction() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  std::string Prepare(const std::string& sql, const std::vector<unsigned>& types);
  Result Await(int was_sent);
  [[noreturn]] void Break(std::string_view why);
  Error Failure(const pg_result* result) const;

  std::string shown_;
  std::chrono::seconds patience_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;  // Null once it has broken.
  std::map<std::pair<std::string, std::vector<unsigned>>, std::string> prepared_;
};

}  // namespace varve::catalog::postgres
