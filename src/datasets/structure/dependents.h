// What stands in the way of removing something, or a part of it that others rely on. Each refusal
// names all that the asker sees of those, with what to do.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

// Refuses with `in_use` if anything depends on it.
void RefuseIfNeeded(const Session& session, const catalog::Entry& entry);

// Each refuses with `change_refused`: if a relationship points at its key, or if any is broken.
void RefuseIfPointedAt(const Session& session, const catalog::Entry& entry);
void RefuseIfBroken(const Session& session, const catalog::Entry& entry,
                    const std::vector<Breakage>& broken);

// Drops the needs that dependents recorded for a change which never landed.
void RecheckDependents(Workspace& workspace, const Dataset& dataset);

}  // namespace varve::datasets
