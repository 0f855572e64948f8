// The next generation of a table: the same commits under the same numbers, without chosen rows.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "datasets/erase/choice.h"
#include "datasets/history/catch_up.h"
#include "datasets/rows/match.h"
#include "datasets/write/drafts.h"

namespace varve::datasets {

// What a rebuild would change.
struct Forecast {
  int64_t rows = 0;      // That differ from one another.
  int64_t latest = 0;    // Of the latest version.
  int64_t versions = 0;  // That lose any.

  // Whether the table's folder holds what no row accounts for, and a rebuild would leave behind:
  // stray files, the statistics of expired ones, or a telltale in the log.
  bool has_leftovers = false;
};

Forecast Foresee(Workspace& workspace, const Choice& choice);

class Rebuild {
 public:
  // `choice` must outlive it, and the next table's folder must be empty.
  Rebuild(Workspace& workspace, const Choice& choice);

  // Copies the files that the choice knows by now, and the commits up to `last`.
  void CopyUpTo(LogVersion last);

  // Writes the erasure's own commit in the place of the fence, which must come next. Gives the
  // records that differ from the old log's.
  const std::vector<LoggedRecord>& Finish(int64_t rows);

 private:
  void CopyFiles();
  std::optional<delta::DataFile> CopyFile(const StoredFile& stored);
  std::optional<RowFile> Counterpart(const delta::DataFile& file) const;
  void Recount(const Dataset& after, const delta::Commit& commit, const Sides& sides,
               CommitRecord& record);
  void CopyCommit(const Dataset& after, const delta::Commit& commit);
  void Write(const CommitRecord& record, delta::Commit commit);

  Workspace& workspace_;
  const Choice& choice_;
  delta::Table table_;
  Drafts drafts_;
  std::set<Version> expired_;
  std::set<LogVersion> checkpoints_;

  // Nothing for a file that has no row left.
  std::map<std::string, std::optional<delta::DataFile>> copies_;  // By storage key.
  std::map<std::string, RowFile> live_;                           // By the old file's identity.

  Dataset copied_;  // The old table, as far as it has been copied.
  delta::Snapshot snapshot_;
  int64_t rows_ = 0;
  int64_t rows_gone_ = 0;
  std::vector<LoggedRecord> changed_records_;
};

}  // namespace varve::datasets
