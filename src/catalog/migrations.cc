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
)sql",
                                R"sql(
  ALTER TABLE names ADD COLUMN dataset_kind TEXT NOT NULL DEFAULT 'delta';
  ALTER TABLE names ADD COLUMN collection_id TEXT NOT NULL DEFAULT '';
  CREATE INDEX filed_names ON names (collection_id);

  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

  CREATE TABLE collections (
    id TEXT PRIMARY KEY,
    parent_id TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (parent_id, name)
  );

  CREATE TABLE metadata (
    subject_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    author TEXT NOT NULL,
    changed_at BIGINT NOT NULL,
    alias TEXT NOT NULL,
    description TEXT NOT NULL,
    tags TEXT NOT NULL,
    PRIMARY KEY (subject_id, revision)
  );

  CREATE TABLE users (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    display_name TEXT NOT NULL,
    email TEXT NOT NULL,
    attributes TEXT NOT NULL,
    disabled BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    password_hash TEXT NOT NULL,
    vouched_as TEXT UNIQUE
  );

  CREATE TABLE user_groups (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL
  );

  CREATE TABLE memberships (
    user_id TEXT NOT NULL REFERENCES users,
    group_id TEXT NOT NULL REFERENCES user_groups ON DELETE CASCADE,
    PRIMARY KEY (user_id, group_id)
  );

  CREATE TABLE credentials (
    id TEXT PRIMARY KEY,
    means TEXT NOT NULL,
    user_id TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    dataset_ids TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    last_used_at BIGINT,
    bytes_left BIGINT NOT NULL,
    mode TEXT NOT NULL,
    parent_id TEXT NOT NULL
  );

  CREATE TABLE roles (name TEXT PRIMARY KEY, description TEXT NOT NULL, permissions TEXT NOT NULL);

  CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    holder_id TEXT NOT NULL,
    place_id TEXT NOT NULL,
    role TEXT NOT NULL,
    UNIQUE (holder_id, place_id)
  );
  CREATE INDEX grants_by_place ON grants (place_id);

  CREATE TABLE policies (
    id TEXT PRIMARY KEY,
    dataset_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    holder_id TEXT NOT NULL,
    hidden TEXT NOT NULL,
    masks TEXT NOT NULL,
    row_filter TEXT NOT NULL,
    known_columns TEXT NOT NULL,
    UNIQUE (holder_id, dataset_id)
  );
  CREATE INDEX policies_by_dataset ON policies (dataset_id);

  CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    means TEXT NOT NULL,
    address TEXT NOT NULL,
    operation TEXT NOT NULL,
    subject TEXT NOT NULL,
    outcome TEXT NOT NULL,
    details TEXT NOT NULL
  );
  CREATE INDEX audit_by_time ON audit (created_at, id);

  CREATE TABLE queries (
    id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    sql TEXT NOT NULL,
    dataset TEXT,
    milliseconds BIGINT NOT NULL,
    outcome TEXT NOT NULL
  );
  CREATE INDEX queries_by_user ON queries (user_id, created_at, id);

  CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    operation TEXT NOT NULL,
    request TEXT NOT NULL,
    user_id TEXT NOT NULL,
    acting_as TEXT NOT NULL,
    author TEXT NOT NULL,
    dataset TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    proposal BIGINT NOT NULL,
    cancel_asked BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    started_at BIGINT,
    finished_at BIGINT,
    answer TEXT NOT NULL,
    error TEXT
  );
  CREATE INDEX jobs_by_state ON jobs (state, dataset);
  CREATE INDEX jobs_by_time ON jobs (created_at, id);

  CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    keeper_id TEXT NOT NULL,
    job_id TEXT NOT NULL
  );

  CREATE TABLE exports (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    user_id TEXT NOT NULL,
    policies TEXT NOT NULL
  )
)sql",
                                R"sql(
  ALTER TABLE names ADD COLUMN parent_id TEXT NOT NULL DEFAULT '';
  ALTER TABLE names ADD COLUMN is_private BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE names ADD COLUMN unindexed_changes BIGINT NOT NULL DEFAULT 1;
  CREATE INDEX names_in_order ON names (state, name);
  CREATE INDEX models_in_order ON names (state, name) WHERE kind <> 'dataset';
  CREATE INDEX children ON names (parent_id);
  CREATE INDEX unindexed_names ON names (state, unindexed_changes);
  CREATE INDEX marks_by_value ON commit_marks (kind, value);

  CREATE TABLE definitions (
    id TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
    definition TEXT NOT NULL,
    author_id TEXT NOT NULL,
    columns TEXT NOT NULL,
    failed_on TEXT NOT NULL,
    failure TEXT NOT NULL
  );

  CREATE TABLE search_words (
    word TEXT NOT NULL,
    part BIGINT NOT NULL,
    name TEXT NOT NULL,
    id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    column_name TEXT NOT NULL
  );
  CREATE INDEX postings ON search_words (part, word, name, id);
  CREATE INDEX words_of ON search_words (id);

  CREATE TABLE search_variants (variant TEXT NOT NULL, word TEXT NOT NULL, PRIMARY KEY (variant, word))
)sql",
                                R"sql(
  CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    name TEXT UNIQUE,
    holder_id TEXT REFERENCES names ON DELETE CASCADE,
    protocol TEXT NOT NULL,
    url TEXT NOT NULL,
    sealed_secrets TEXT NOT NULL,
    description TEXT NOT NULL,
    collection_id TEXT NOT NULL,
    author TEXT NOT NULL,
    author_id TEXT NOT NULL,
    created_at BIGINT NOT NULL
  );
  CREATE INDEX held_connections ON connections (holder_id);

  CREATE TABLE feeds (
    id TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
    connection_id TEXT NOT NULL,
    spec TEXT NOT NULL,
    author TEXT NOT NULL,
    author_id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    epoch TEXT NOT NULL,
    paused BIGINT NOT NULL,
    live BIGINT NOT NULL,
    mirrors BIGINT NOT NULL,
    next_run_at BIGINT,
    ran_at BIGINT,
    confirmed_at BIGINT,
    lag BIGINT,
    failures BIGINT NOT NULL,
    error TEXT
  );
  CREATE INDEX due_feeds ON feeds (next_run_at);

  CREATE TABLE slots (
    name TEXT PRIMARY KEY,
    dataset_id TEXT NOT NULL,
    epoch TEXT NOT NULL,
    connection TEXT NOT NULL
  );

  CREATE TABLE dead_letters (
    id TEXT PRIMARY KEY,
    dataset_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    number BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    place TEXT NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT NOT NULL,
    record TEXT NOT NULL,
    is_base64 BIGINT NOT NULL,
    removes BIGINT NOT NULL,
    step BIGINT NOT NULL,
    ends_at_step BIGINT
  );
  CREATE INDEX letters_in_order ON dead_letters (dataset_id, number);
  CREATE INDEX letters_by_subject ON dead_letters (dataset_id, subject);
  CREATE INDEX letters_by_step ON dead_letters (dataset_id, step);
  CREATE INDEX ending_letters ON dead_letters (dataset_id, ends_at_step);

  CREATE TABLE webhooks (
    id TEXT PRIMARY KEY,
    dataset_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    connection_id TEXT NOT NULL,
    events TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    told TEXT NOT NULL,
    delivered_at BIGINT,
    retry_at BIGINT,
    failures BIGINT NOT NULL,
    error TEXT NOT NULL
  )
)sql",
                                R"sql(
  CREATE TABLE sources (
    id TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
    connection_id TEXT NOT NULL,
    options TEXT NOT NULL,
    revision BIGINT NOT NULL,
    settled BIGINT NOT NULL,
    listed_at BIGINT,
    next_scan_at BIGINT,
    counts TEXT NOT NULL,
    job TEXT NOT NULL,
    stages TEXT NOT NULL,
    failure TEXT NOT NULL
  );

  CREATE TABLE outlines (
    id TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
    outline TEXT NOT NULL
  );

  CREATE TABLE resources (
    source_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    path TEXT NOT NULL,
    lower_path TEXT NOT NULL,
    folder TEXT NOT NULL,
    kind TEXT NOT NULL,
    format TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    modified_at BIGINT,
    stamp TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    pending BIGINT NOT NULL,
    schema_id TEXT NOT NULL,
    records BIGINT NOT NULL,
    failure TEXT NOT NULL,
    set_path TEXT NOT NULL,
    is_member BIGINT NOT NULL,
    members BIGINT NOT NULL,
    PRIMARY KEY (source_id, path)
  );
  CREATE INDEX resources_in_any_case ON resources (source_id, lower_path);
  CREATE INDEX resources_by_folder ON resources (source_id, is_member, folder, path);
  CREATE INDEX resources_outside_sets ON resources (source_id, is_member, path);
  CREATE INDEX resources_by_set ON resources (source_id, set_path, is_member, path);

  CREATE TABLE resource_schemas (
    source_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    id TEXT NOT NULL,
    names TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (source_id, id)
  );

  CREATE TABLE resource_profiles (
    source_id TEXT NOT NULL,
    path TEXT NOT NULL,
    profile TEXT NOT NULL,
    PRIMARY KEY (source_id, path),
    FOREIGN KEY (source_id, path) REFERENCES resources ON DELETE CASCADE
  );

  CREATE TABLE glossary (tag TEXT PRIMARY KEY, description TEXT NOT NULL);

  CREATE TABLE taggings (
    subject_id TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
    path TEXT NOT NULL,
    column_name TEXT NOT NULL,
    tag TEXT NOT NULL,
    verdict TEXT NOT NULL,
    confidence BIGINT NOT NULL,
    reason TEXT NOT NULL,
    author TEXT NOT NULL,
    sketch TEXT NOT NULL,
    PRIMARY KEY (subject_id, path, column_name, tag)
  );
  CREATE INDEX taggings_by_tag ON taggings (verdict, tag);

  CREATE TABLE tag_policies (
    tag TEXT NOT NULL,
    holder_id TEXT NOT NULL,
    mask TEXT NOT NULL,
    PRIMARY KEY (tag, holder_id)
  )
)sql",
                                R"sql(
  CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    host TEXT NOT NULL,
    process BIGINT NOT NULL,
    started_at BIGINT NOT NULL
  );
  ALTER TABLE jobs ADD COLUMN node_id TEXT NOT NULL DEFAULT '';
  ALTER TABLE jobs ADD COLUMN progress TEXT NOT NULL DEFAULT '{}';

  CREATE TABLE failed_sign_ins (
    guesser TEXT PRIMARY KEY,
    first_at BIGINT NOT NULL,
    failures BIGINT NOT NULL
  );
  CREATE INDEX sign_ins_by_time ON failed_sign_ins (first_at);

  DROP INDEX letters_by_subject;
  CREATE INDEX letters_with_subjects ON dead_letters (dataset_id, number) WHERE subject > '';

  ALTER TABLE names ADD COLUMN generation BIGINT NOT NULL DEFAULT 0
)sql");

// Text sorts by its bytes, as it does in SQLite and in varve, whatever the database's language.
std::string InDialect(std::string sql, Dialect dialect) {
  constexpr std::string_view kText = " TEXT";
  if (dialect == Dialect::kSqlite) return sql;
  for (size_t at = sql.find(kText); at != std::string::npos; at = sql.find(kText, at + 1))
    sql.insert(at + kText.size(), R"( COLLATE "C")");
  return sql;
}

// Looking first spares a reader the wait for writers.
bool HasMigrationsTable(Database& database) {
  return database.dialect() == Dialect::kPostgres &&
         !database.Run("SELECT to_regclass('migrations')", {}).front().IsNull(0);
}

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
  if (!HasMigrationsTable(database))
    database.Run("CREATE TABLE IF NOT EXISTS migrations (number BIGINT PRIMARY KEY)", {});
  if (StepsApplied(database) == std::ssize(kSteps)) return;
  database.Transact([&] {
    for (int64_t step = StepsApplied(database); step < std::ssize(kSteps); ++step) {
      for (const std::string& statement : Split(kSteps[step], ';'))
        database.Run(InDialect(statement, database.dialect()), {});
      database.Run("INSERT INTO migrations VALUES ($1)", {step + 1});
    }
  });
}

}  // namespace varve::catalog
