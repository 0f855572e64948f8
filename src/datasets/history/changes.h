// What changed between two states of a table, for commits that varve did not make itself.
#pragma once

#include "datasets/record.h"
#include "datasets/rows/match.h"
#include "datasets/structure/layout.h"

namespace varve::datasets {

// The earlier state is the stored side. Rows are matched by `key`, or by content if it is empty.
Matches MatchStates(const Sides& sides, const Columns& key, const Columns& columns, uint64_t seed);
Counts CountMatches(const Sides& sides, const Matches& matches);

// Reads only the files that differ, both under `layout`.
Counts CountChanges(RowFiles before, const RowFiles& after, const Layout& layout, uint64_t seed);

// Who made another engine's commit and when, as far as it says, and whether it touched rows.
std::string ForeignAuthor(const delta::Commit& commit);
Instant ForeignTime(const delta::Table& table, LogVersion version, const delta::Commit& commit);
bool ChangesRows(const delta::Commit& commit);

}  // namespace varve::datasets
