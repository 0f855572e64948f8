#include "datasets/history/log_walk.h"

#include <fmt/format.h>

#include "datasets/history/catch_up.h"
#include "delta/log.h"

namespace varve::datasets {

void WalkLog(Workspace& workspace, const Dataset& newest,
             const std::function<void(const Dataset&, const delta::Commit&)>& visit) {
  Dataset dataset{.entry = newest.entry, .table = newest.table};
  while (dataset.snapshot.version < newest.snapshot.version) {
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

}  // namespace varve::datasets
