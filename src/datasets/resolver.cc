#include "datasets/resolver.h"

#include "access/policies.h"
#include "datasets/history/versions.h"
#include "datasets/seen.h"

namespace varve::datasets {

Columns ReadableColumns(const Dataset& dataset) {
  Layout layout = dataset.layout;
  // Files may still hold an `_extra` that was turned off once.
  layout.has_extra |=
      layout.structure.keep_extra && !std::ranges::contains(layout.dropped, kExtraColumn);
  return layout.Stored();
}

query::Resolved Resolve(const Session& session, const Dataset& dataset) {
  RequireStructure(dataset);
  Workspace& workspace = session.workspace;
  query::Resolved resolved{BindingOf(dataset.Files(), ReadableColumns(dataset)),
                           ReadingOf(dataset.standing(), workspace.clock()),
                           StateKey(session, dataset.entry, dataset.snapshot.version)};
  resolved.binding.restriction = access::RestrictionOn(workspace.catalog, session.principal,
                                                       dataset.entry, resolved.binding.columns);
  return resolved;
}

query::Resolver DatasetResolver(Workspace& workspace) {
  return [&workspace](const access::Principal& asker, const catalog::Entry& entry,
                      const std::optional<std::string>& at) {
    return Resolve({workspace, asker}, OpenVersion(workspace, entry, at));
  };
}

}  // namespace varve::datasets
