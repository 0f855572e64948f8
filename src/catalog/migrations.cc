#include "catalog/migrations.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace varve::catalog {
namespace {

// Times are microseconds since 1970.
constexpr auto kSteps = Spelled(R"sql(
  CREATE TABLE names (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    owner TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    purge_at BIGINT
  );
  CREATE UNIQUE INDEX taken_names ON names (name) WHERE state IN ('live', 'trashed');

  CREATE TABLE dependencies (
    dependent_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    needed_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    column_name TEXT NOT NULL,
    PRIMARY KEY (dependent_id, needed_id, column_name)
  );
  CREATE INDEX dependents ON dependencies (needed_id);

  CREATE TABLE commits (
    dataset_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    log_version BIGINT NOT NULL,
    version BIGINT,
    committed_at BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (dataset_id, log_version)
  );
  CREATE UNIQUE INDEX versions ON commits (dataset_id, version);

  CREATE TABLE commit_marks (
    dataset_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    log_version BIGINT NOT NULL,
    PRIMARY KEY (dataset_id, kind, value, log_version)
  );

  CREATE TABLE proposals (
    subject_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    number BIGINT NOT NULL,
    state TEXT NOT NULL,
    author TEXT NOT NULL,
    proposed_at BIGINT NOT NULL,
    content TEXT NOT NULL,
    decided_by TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (subject_id, number)
  );
  CREATE UNIQUE INDEX waiting_proposals ON proposals (subject_id) WHERE state = 'waiting'
)sql");

int64_t StepsApplied(Database& database) {
  const int64_t applied =
      database.Run("SELECT coalesce(max(number), 0) FROM migrations", {}).front().Integer(0);
  if (applied > std::ssize(kSteps)) {
    throw Refusal("newer_workspace",
                  fmt::format("This workspace was written by a newer release of varve: its catalog "
                              "is at step {}, and this release knows {}. Nothing was changed.",
                              applied, kSteps.size()),
                  "Upgrade varve.");
  }
  return applied;
}

}  // namespace

void Migrate(Database& database) {
  database.Run("CREATE TABLE IF NOT EXISTS migrations (number BIGINT PRIMARY KEY)", {});
  if (StepsApplied(database) == std::ssize(kSteps)) return;
  database.Transact([&] {
    for (int64_t step = StepsApplied(database); step < std::ssize(kSteps); ++step) {
      for (const std::string& statement : Split(kSteps[step], ';')) database.Run(statement, {});
      database.Run("INSERT INTO migrations VALUES ($1)", {step + 1});
    }
  });
}

}  // namespace varve::catalog
