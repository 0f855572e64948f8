// One connection to PostgreSQL, whose every wait can be abandoned. Only its source knows libpq.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/endpoint.h"
#include "connectors/text_rows.h"

struct pg_conn;
struct pg_result;

namespace varve::connectors::postgres {

struct Field {
  std::string name;
  uint32_t type = 0;
  int32_t modifier = -1;
};

// Values come in one spelling, whatever the server's settings: ISO dates, UTC, every digit.
class Link {
 public:
  enum class Purpose : bool { kQueries, kReplication };

  explicit Link(Endpoint endpoint, Purpose purpose = Purpose::kQueries);

  const Endpoint& endpoint() const { return endpoint_; }

  // The rows of the last statement. One that starts a COPY leaves it to be read.
  std::vector<TextRow> Run(const std::string& sql);

  // Refuses what is not one statement.
  std::vector<Field> Describe(const std::string& sql);

  // Adds the next message of a COPY to `out`.
  enum class Copied { kMessage, kNothingYet, kEnd };
  Copied ReadCopy(std::string& out, std::chrono::milliseconds patience);
  void WriteCopy(std::string_view message);

  // Whether a transaction is open, has not failed, and is running nothing.
  bool IsInTransaction() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void Await(std::chrono::milliseconds patience);
  Result LastResult(int was_sent);
  Error Broken() const;

  Endpoint endpoint_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

std::string QuoteName(std::string_view name);
std::string QuoteText(std::string_view text);

}  // namespace varve::connectors::postgres
