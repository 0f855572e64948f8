#include "datasets/begin.h"

#include <fmt/format.h>

#include "datasets/upkeep/trash.h"

namespace varve::datasets {

Dataset OpenOrBegin(const Session& session, const DatasetName& name) {
  Workspace& workspace = session.workspace;
  const auto holder = catalog::FindByName(workspace.catalog, name.ToString());
  if (holder && !PurgeIfDue(workspace, *holder)) return Open(workspace, name.ToString());
  const catalog::Entry entry{.id = NewUuid(workspace.random),
                             .name = name,
                             .owner = session.principal.name,
                             .created_at = workspace.clock()};
  return {.entry = entry, .table = TableOf(workspace, entry)};
}

Dataset BeginUnlessTaken(const Session& session, const DatasetName& name) {
  Dataset dataset = OpenOrBegin(session, name);
  if (dataset.entry.state == catalog::State::kCreating) return dataset;
  throw Refusal(
      "name_taken", fmt::format("There is already a dataset called {}.", name),
      fmt::format("Choose another name, or change that one with `varve propose {}`.", name));
}

}  // namespace varve::datasets
