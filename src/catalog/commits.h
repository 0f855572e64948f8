// A cache of each dataset's log, which finds a commit by version, moment or mark without reading
// the log. The log is the truth, and all of this can be made again from it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/versions.h"
#include "catalog/catalog.h"

namespace varve::catalog {

// Something to find a commit by, such as an idempotency key.
struct Mark {
  std::string kind;
  std::string value;
};

struct CachedCommit {
  LogVersion log_version;
  std::optional<Version> version;  // If it made one.
  Instant committed_at;
  std::string record;
};

// Caching a commit again does nothing.
void CacheCommit(Catalog& catalog, const std::string& dataset_id, const CachedCommit& commit,
                 std::span<const Mark> marks);

std::optional<CachedCommit> NewestCommit(Catalog& catalog, const std::string& dataset_id);
std::optional<CachedCommit> FindCommit(Catalog& catalog, const std::string& dataset_id,
                                       LogVersion log_version);
std::optional<CachedCommit> CommitAt(Catalog& catalog, const std::string& dataset_id,
                                     Instant moment);
std::optional<CachedCommit> NewestMarked(Catalog& catalog, const std::string& dataset_id,
                                         const Mark& mark);

// Of each dataset that has one, by its id.
std::map<std::string, CachedCommit> NewestMarkedAnywhere(Catalog& catalog, const Mark& mark);

// These give the newest first.
std::vector<CachedCommit> CommitsMarked(Catalog& catalog, const std::string& dataset_id,
                                        const std::string& mark_kind);
std::vector<CachedCommit> VersionCommits(Catalog& catalog, const std::string& dataset_id,
                                         Version oldest, Version newest);

}  // namespace varve::catalog
