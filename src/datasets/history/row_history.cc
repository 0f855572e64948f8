#include "datasets/history/row_history.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "datasets/history/catch_up.h"
#include "datasets/history/diff.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/row_finder.h"
#include "datasets/history/versions.h"
#include "datasets/rows/reshape.h"
#include "datasets/seen.h"
#include "query/page.h"

namespace varve::datasets {
namespace {

// The row as it was, under the columns that it has now.
Json Comparable(const FoundRow& before, const Columns& columns, const Json& memory) {
  const formats::Block block = Reshape(before.batch, before.columns, columns, memory);
  Json values = query::RowObject(block.batch, 0, columns);
  for (const formats::Fault& fault : block.faults)
    values.Set(columns[*fault.column].name, fault.value);
  return values;
}

RowVersion Describe(const Dataset& state, const std::optional<FoundRow>& before,
                    const std::optional<FoundRow>& after) {
  RowVersion step{
      .made = {state.standing().version, state.record.author, state.record.committed_at},
      .change = after ? RowChange::kAdded : RowChange::kRemoved};
  if (after) step.values = query::RowObject(after->batch, 0, after->columns);
  if (!before || !after) return step;
  const Json old = Comparable(*before, after->columns, state.standing().reading);
  for (const std::string& column : DifferingColumns(old, step.values)) {
    step.changes.push_back({column, old[column], step.values[column]});
  }
  step.change = step.changes.empty() ? RowChange::kUnchanged : RowChange::kChanged;
  return step;
}

// Gives what the asker sees of a row, and asks again only when it is another row.
class Screen {
 public:
  explicit Screen(const Session& session) : session_(session) {}

  std::optional<FoundRow> Pass(const Dataset& state, const std::optional<FoundRow>& row) {
    if (!row) return row;
    if (row->batch == std::exchange(last_, row->batch)) return passed_;
    const Seen seen(session_, state);
    if (seen.is_whole()) return passed_ = row;
    Drafts scratch(session_.workspace);
    const Batch batch = seen.Read({scratch.Write(row->columns, {}, {&row->batch, 1})})->Next();
    return passed_ = batch ? std::optional(FoundRow{batch, seen.layout().Stored()}) : std::nullopt;
  }

 private:
  const Session& session_;
  Batch last_;
  std::optional<FoundRow> passed_;
};

// Looking a row up by a withheld key would tell whether a guess at it is right.
void CheckKeyIsShown(const Session& session, const Dataset& dataset) {
  const Seen seen(session, dataset);
  for (const std::string& column : dataset.structure().key) {
    if (!seen.ShowsPlainly(column))
      access::RequireWhole(session.principal, dataset.entry, "follow a row by its key");
  }
}

// Calls `visit` with each version from `oldest` on that has the row or removed it. Gives the row
// as it is now.
std::optional<FoundRow> Trace(const Session& session, const Dataset& dataset,
                              const std::vector<std::string>& key, Version oldest,
                              const std::function<void(RowVersion)>& visit) {
  CheckKeyIsShown(session, dataset);
  Workspace& workspace = session.workspace;
  RowFinder finder(dataset, key);
  Screen screen(session);
  const auto find = [&](const Dataset& state) { return screen.Pass(state, finder.Find(state)); };
  const std::set<Version> expired = ExpiredVersions(workspace, dataset.entry);
  Version start{oldest.value - 1};
  while (expired.contains(start)) --start.value;
  Dataset first = start.value > 0 ? OpenVersion(workspace, dataset.entry, start) : Unborn(dataset);
  finder.Restart(first);
  std::optional<FoundRow> row = find(first);
  WalkLog(workspace, std::move(first), dataset.snapshot.version,
          [&](const Dataset& state, const delta::Commit& commit) {
            finder.Follow(state, commit);
            if (!state.record.makes_version || expired.contains(state.standing().version)) return;
            const std::optional<FoundRow> before = std::exchange(row, find(state));
            if (!before && !row) return;
            RowVersion step = Describe(state, before, row);
            step.made.or_earlier = step.change != RowChange::kUnchanged &&
                                   expired.contains({step.made.version.value - 1});
            visit(std::move(step));
          });
  return find(dataset);
}

}  // namespace

std::vector<RowVersion> FollowRow(const Session& session, const Dataset& dataset,
                                  const std::vector<std::string>& key, int64_t versions) {
  std::vector<RowVersion> steps;
  Trace(session, dataset, key, {dataset.standing().version.value - versions + 1},
        [&](RowVersion step) { steps.push_back(std::move(step)); });
  std::ranges::reverse(steps);
  return steps;
}

std::vector<CellBlame> BlameRow(const Session& session, const Dataset& dataset,
                                const std::vector<std::string>& key) {
  Authorship added;
  std::map<std::string, Authorship> changed;
  const std::optional<FoundRow> row =
      Trace(session, dataset, key, {1}, [&](const RowVersion& step) {
        if (step.change == RowChange::kAdded) {
          added = step.made;
          changed.clear();
        }
        for (const CellChange& cell : step.changes) changed[cell.column] = step.made;
      });
  if (!row) {
    throw Refusal(
        "not_found",
        fmt::format("{} has no row with the key {}.", dataset.name(), Shorten(Join(key))),
        fmt::format("`varve row {}` with that key shows whether it once had.", dataset.name()));
  }
  std::vector<CellBlame> cells;
  const Json values = query::RowObject(row->batch, 0, row->columns);
  for (const auto& [column, value] : values.members()) {
    cells.push_back({column, value, changed.try_emplace(column, added).first->second});
  }
  return cells;
}

}  // namespace varve::datasets
