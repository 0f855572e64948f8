// Keeps the catalog's cache of a dataset's log up to date, and reads records from it.
#pragma once

#include <optional>
#include <string>

#include "catalog/commits.h"
#include "catalog/names.h"
#include "datasets/record.h"
#include "datasets/workspace.h"

namespace varve::datasets {

// The kinds of catalog::Mark that commits carry.
constexpr const char* kIdempotencyMark = "idempotency_key";
constexpr const char* kFileMark = "file_checksum";
constexpr const char* kInputMark = "input";
constexpr const char* kNameMark = "version_name";
constexpr const char* kExpiryMark = "expired_version";
constexpr const char* kStampMark = "stamped_files";

struct LoggedRecord {
  LogVersion log_version{-1};  // -1 if the log is empty.
  CommitRecord record;
};

LoggedRecord Decode(const catalog::CachedCommit& commit);

// Caches each commit that the catalog lacks, and gives the newest. Safe to repeat and to race. A
// commit by another engine that changes rows becomes a version marked as external.
LoggedRecord CatchUp(Workspace& workspace, const catalog::Entry& entry);

std::optional<LoggedRecord> FindMarked(Workspace& workspace, const catalog::Entry& entry,
                                       const catalog::Mark& mark);

}  // namespace varve::datasets
