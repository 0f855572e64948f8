#include "sync/position.h"

#include <fmt/format.h>

#include "base/file.h"

namespace varve::sync {

Position Position::Of(const datasets::Standing& standing) {
  const Json& json = standing.position;
  return {json["step"].is_null() ? 0 : json["step"].AsInt(), json["epoch"].text(), json["at"]};
}

Json Position::ToJson() const {
  return Json::Object({{"step", step}, {"epoch", epoch}, {"at", at}});
}

std::unique_ptr<FileLock> TakeTurn(datasets::Workspace& workspace, const catalog::Entry& entry,
                                   Turn turn, FileLock::Wait wait) {
  const std::filesystem::path folder = workspace.storage.Locate("locks");
  if (!std::filesystem::exists(folder)) MakeFolders(folder);
  return std::make_unique<FileLock>(
      folder / fmt::format("{}-{}", turn == Turn::kToRun ? "sync" : "write", entry.id), wait);
}

bool AwaitsColumns(const datasets::Dataset& dataset) {
  return IsPlaceholder(dataset.structure()) && dataset.standing().rows == 0;
}

Columns KnownColumns(const datasets::Dataset& dataset) {
  return AwaitsColumns(dataset) ? Columns() : dataset.structure().columns;
}

}  // namespace varve::sync
