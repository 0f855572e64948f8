#include "datasets/history/changes.h"

#include "base/text.h"
#include "delta/log.h"

namespace varve::datasets {
namespace {

Counts CountChanges(const Dataset& before, const Layout& layout, const RowFiles& files,
                    uint64_t seed) {
  const Columns columns = layout.Stored();
  const bool retyped = std::ranges::any_of(before.layout.Stored(), [&](const Column& old) {
    const Column* column = Named(columns, old.name);
    return column != nullptr && column->type != old.type;
  });
  try {
    if (!retyped) {
      const Sides sides(before.Files(), files);
      return CountMatches(sides,
                          MatchStates(sides, Pick(columns, layout.structure.key), columns, seed));
    }
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
  }
  const int64_t growth = CountRows(files) - before.standing().rows;
  return {.added = std::max<int64_t>(growth, 0), .removed = std::max<int64_t>(-growth, 0)};
}

}  // namespace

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

Changeset& AddForeignVersion(Workspace& workspace, const Dataset& before, const Layout& layout,
                             const RowFiles& files, CommitRecord& record) {
  record.makes_version = true;
  record.standing.version = record.standing.version.Next();
  record.standing.rows = CountRows(files);
  record.standing.as_of = record.committed_at;
  return record.changesets.emplace_back(
      Changeset{.id = NewUuid(workspace.random),
                .author = record.author,
                .mode = std::string(Spelling(record.action)),
                .as_of = record.committed_at,
                .counts = CountChanges(before, layout, files, workspace.random())});
}

}  // namespace varve::datasets
