// What changed between two states of a table, and what to record of another engine's commit.
#pragma once

#include "datasets/dataset.h"
#include "datasets/rows/match.h"

namespace varve::datasets {

// The earlier state is the stored side. Rows are matched by `key`, or by content if it is empty.
Matches MatchStates(const Sides& sides, const Columns& key, const Columns& columns, uint64_t seed);
Counts CountMatches(const Sides& sides, const Matches& matches);

// Who made another engine's commit and when, as far as it says, and whether it touched rows.
std::string ForeignAuthor(const delta::Commit& commit);
Instant ForeignTime(const delta::Table& table, LogVersion version, const delta::Commit& commit);
bool ChangesRows(const delta::Commit& commit);

// Makes `record` that of a version which has `files` under `layout`, and gives its changeset. The
// counts come from the files that differ from `before`'s; where the two cannot be read alike,
// only the change in size is counted.
Changeset& AddForeignVersion(Workspace& workspace, const Dataset& before, const Layout& layout,
                             const RowFiles& files, CommitRecord& record);

}  // namespace varve::datasets
