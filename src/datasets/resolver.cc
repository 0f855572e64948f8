#include "datasets/resolver.h"

#include "datasets/history/versions.h"

namespace varve::datasets {

query::Resolved Resolve(Workspace& workspace, const Dataset& dataset) {
  RequireStructure(dataset);
  Layout layout = dataset.layout;
  // Files may still hold an `_extra` that was turned off once.
  layout.has_extra |=
      layout.structure.keep_extra && !std::ranges::contains(layout.dropped, kExtraColumn);
  return {BindingOf(dataset.Files(), layout.Stored()),
          ReadingOf(dataset.standing(), workspace.clock())};
}

query::Resolver DatasetResolver(Workspace& workspace) {
  return [&workspace](const access::Principal&, const catalog::Entry& entry,
                      const std::optional<std::string>& at) {
    return Resolve(workspace, OpenVersion(workspace, entry, at));
  };
}

}  // namespace varve::datasets
