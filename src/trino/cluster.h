// The Trino that the operator has named, and statements on it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "connectors/trino_statement.h"

namespace varve::trino {

class Cluster {
 public:
  // The settings are checked when they are first used, so that a faulty one stops nothing else.
  Cluster(std::string url, std::string catalog, std::string password)
      : url_(std::move(url)), catalog_(std::move(catalog)), password_(std::move(password)) {}

  // That of the Delta Lake connector.
  const std::string& catalog() const { return catalog_; }

  // Refuses with `no_trino` settings that will not do. It names no catalog, so Trino finds a table
  // only by a name of three parts.
  connectors::Endpoint Endpoint() const;

 private:
  std::string url_;
  std::string catalog_;
  std::string password_;
};

// Refuses with `no_trino` if there is none.
const Cluster& Require(const Cluster* cluster);

// As connectors::TrinoStatement, but a Trino that does not answer is refused with `trino_failed`.
class Statement {
 public:
  // `abandoned` may be empty.
  Statement(const Cluster& cluster, const std::string& sql,
            connectors::TrinoStatement::Refuse refuse, const std::function<bool()>& abandoned);

  std::span<const Json> NextRows();
  const Json& columns() const { return running_->columns(); }

  // Runs it to its end.
  void Finish();

 private:
  std::optional<connectors::TrinoStatement> running_;
};

// `trino_failed`: Trino is at fault, or how it is set up, and not the statement.
Error Failure(std::string_view why);

// Whether it is one of those two refusals, which the operator can cure.
bool IsUnavailable(const Error& error);

}  // namespace varve::trino
