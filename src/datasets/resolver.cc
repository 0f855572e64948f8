#include "datasets/resolver.h"

#include "access/policies.h"

namespace varve::datasets {

Columns ReadableColumns(const Dataset& dataset) {
  Layout layout = dataset.layout;
  // Files may still hold an `_extra` that was turned off once.
  layout.has_extra |=
      layout.structure.keep_extra && !std::ranges::contains(layout.dropped, kExtraColumn);
  return layout.Stored();
}

engine::Binding BindingFor(const Session& session, const Dataset& dataset) {
  RequireStructure(dataset);
  engine::Binding binding = BindingOf(dataset.Files(), ReadableColumns(dataset));
  binding.restriction = access::RestrictionOn(session.workspace.catalog, session.principal,
                                              dataset.entry, binding.columns);
  return binding;
}

}  // namespace varve::datasets
