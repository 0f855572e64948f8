// Which changes of structure are allowed, as far as the two structures alone can tell. Whether the
// rows survive a change is for write/audit.h.
#pragma once

#include "datasets/dataset.h"

namespace varve::datasets {

// Refuses with `change_refused`, giving the reason and the way out. With no rows, anything may
// change except what another dataset depends on.
// `retired` are the ids of metrics that it may break.
void CheckChange(const Session& session, const Dataset& dataset, const Structure& next,
                 std::span<const std::string> retired = {});

}  // namespace varve::datasets
