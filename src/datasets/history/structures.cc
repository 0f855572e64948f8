#include "datasets/history/structures.h"

#include <fmt/format.h>

#include <ranges>

#include "datasets/history/catch_up.h"
#include "datasets/seen.h"
#include "datasets/structure/describe_change.h"

namespace varve::datasets {
namespace {

// The commit that made that structure, which is not after `newest`.
Dataset OpenFirstWith(Workspace& workspace, const catalog::Entry& entry, StructureVersion version,
                      LogVersion newest) {
  const auto logged = [&](int64_t log_version) {
    return Decode(catalog::FindCommit(workspace.catalog, entry.id, {log_version}).value());
  };
  const auto commits = std::views::iota(int64_t{0}, newest.value + 1);
  LoggedRecord first = logged(*std::ranges::partition_point(commits, [&](int64_t log_version) {
    return logged(log_version).record.standing.structure_version < version;
  }));
  return OpenAt(workspace, entry, first.log_version, std::move(first.record));
}

}  // namespace

std::vector<PastStructure> StructureHistory(const Session& session, const catalog::Entry& entry) {
  const LoggedRecord newest = CatchUp(session.workspace, entry);
  std::vector<PastStructure> history;
  Structure before;
  for (StructureVersion version{1}; version <= newest.record.standing.structure_version;
       version = version.Next()) {
    const Dataset dataset = OpenFirstWith(session.workspace, entry, version, newest.log_version);
    Structure after = SeenStructure(session, dataset);
    history.push_back({version, dataset.record.author, dataset.record.committed_at,
                       DescribeChange(before, after, false).changes});
    before = std::move(after);
  }
  std::ranges::reverse(history);
  return history;
}

Structure StructureAt(const Session& session, const catalog::Entry& entry,
                      StructureVersion version) {
  const LoggedRecord newest = CatchUp(session.workspace, entry);
  if (version.value < 1 || version > newest.record.standing.structure_version) {
    throw Refusal("no_such_version",
                  fmt::format("{} has no structure version {}.", entry.name, version),
                  fmt::format("`varve metadata history {}` lists them.", entry.name));
  }
  return SeenStructure(session,
                       OpenFirstWith(session.workspace, entry, version, newest.log_version));
}

}  // namespace varve::datasets
