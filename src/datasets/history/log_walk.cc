#include "datasets/history/log_walk.h"

#include <fmt/format.h>

#include "datasets/history/catch_up.h"
#include "delta/log.h"

namespace varve::datasets {

void WalkLog(Workspace& workspace, Dataset dataset, LogVersion last, const CommitVisitor& visit) {
  while (dataset.snapshot.version < last) {
    const LogVersion next = dataset.snapshot.version.Next();
    const std::optional<delta::Commit> commit = delta::ReadCommit(dataset.table, next);
    const auto cached = catalog::FindCommit(workspace.catalog, dataset.entry.id, next);
    if (!commit || !cached) {
      throw Refusal("damaged_table", fmt::format("{}'s log lacks commit {}.", dataset.name(), next),
                    "Put back its _delta_log folder from a backup.");
    }
    delta::Apply(*commit, dataset.snapshot);
    if (commit->metadata) dataset.layout = ReadLayout(*commit->metadata);
    dataset.record = Decode(*cached).record;
    visit(dataset, *commit);
  }
}

Dataset Unborn(const Dataset& dataset) { return {.entry = dataset.entry, .table = dataset.table}; }

std::map<std::string, LoggedFile> LoggedFiles(Workspace& workspace, const Dataset& dataset,
                                              const std::set<Version>& expired,
                                              const CommitVisitor& also) {
  std::map<std::string, LoggedFile> files;
  std::vector<Version> kept;           // The version at each commit that can still be read.
  std::map<std::string, size_t> live;  // By identity: the length of `kept` when the file was added.
  const auto end_of_life = [&](const std::string& identity, size_t born) {
    if (born == kept.size()) return;
    LoggedFile& file = files[identity];
    if (!file.first_needed) file.first_needed = kept[born];
    file.spans.push_back({kept[born], kept.back()});
  };
  const auto follow = [&](const Dataset& after, const delta::Commit& commit) {
    for (const delta::DataFile& file : commit.removed) {
      if (const auto node = live.extract(file.Identity())) end_of_life(node.key(), node.mapped());
    }
    for (const delta::DataFile& file : commit.added) {
      files[file.Identity()].file = file;
      live.emplace(file.Identity(), kept.size());
    }
    if (!expired.contains(after.standing().version)) kept.push_back(after.standing().version);
    if (also) also(after, commit);
  };
  WalkLog(workspace, Unborn(dataset), dataset.snapshot.version, follow);
  for (const auto& [identity, born] : live) end_of_life(identity, born);
  return files;
}

}  // namespace varve::datasets
