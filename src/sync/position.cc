#include "sync/position.h"

#include <fmt/format.h>

#include "datasets/begin.h"

namespace varve::sync {

Position Position::Of(const datasets::Standing& standing) {
  const Json& json = standing.position;
  return {json["step"].is_null() ? 0 : json["step"].AsInt(), json["epoch"].text(), json["at"]};
}

Json Position::ToJson() const {
  return Json::Object({{"step", step}, {"epoch", epoch}, {"at", at}});
}

std::unique_ptr<catalog::Lock> TakeTurn(datasets::Workspace& workspace, const catalog::Entry& entry,
                                        Turn turn, catalog::Lock::Wait wait) {
  return workspace.catalog.TakeLock(
      fmt::format("{}-{}", turn == Turn::kToRun ? "sync" : "write", entry.id), wait);
}

Columns KnownColumns(const datasets::Dataset& dataset) {
  return AwaitsColumns(dataset) ? Columns() : dataset.structure().columns;
}

}  // namespace varve::sync
