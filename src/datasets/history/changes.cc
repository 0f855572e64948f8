#include "datasets/history/changes.h"

#include "base/text.h"
#include "delta/log.h"

namespace varve::datasets {

Matches MatchStates(const Sides& sides, const Columns& key, const Columns& columns, uint64_t seed) {
  if (key.empty()) return MatchByContent(sides, columns, RowSet(sides.files), seed);
  return MatchByKey(sides, {.key = key, .columns = columns}, seed);
}

Counts CountMatches(const Sides& sides, const Matches& matches) {
  Counts counts{.updated = matches.CountIncoming(sides, Fate::kChanged),
                .unchanged = matches.CountIncoming(sides, Fate::kSame),
                .removed = matches.CountStored(sides, Fate::kAlone)};
  counts.added = CountRows(std::span(sides.files).subspan(sides.first_incoming)) - counts.updated -
                 counts.unchanged;
  return counts;
}

Counts CountChanges(RowFiles before, const RowFiles& after, const Layout& layout, uint64_t seed) {
  const Sides sides(std::move(before), after);
  const Columns columns = layout.Stored();
  return CountMatches(sides,
                      MatchStates(sides, Pick(columns, layout.structure.key), columns, seed));
}

std::string ForeignAuthor(const delta::Commit& commit) {
  for (const char* field : {"userName", "engineInfo", "clientVersion"}) {
    if (!commit.info[field].text().empty()) return Shorten(commit.info[field].text());
  }
  return "another engine";
}

Instant ForeignTime(const delta::Table& table, LogVersion version, const delta::Commit& commit) {
  for (const char* field : {"inCommitTimestamp", "timestamp"}) {
    const int64_t milliseconds = ParseInt(commit.info[field].text()).value_or(0);
    if (milliseconds > 0 && milliseconds < INT64_MAX / 1000) return {milliseconds * 1000};
  }
  return delta::LogFileTimes(table)[version];
}

bool ChangesRows(const delta::Commit& commit) {
  return commit.changes_data && !(commit.added.empty() && commit.removed.empty());
}

}  // namespace varve::datasets
