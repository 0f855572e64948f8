// Metrics and derived datasets are proposed and approved as structures are, and wait in the same
// list. A metric has the grants of its dataset, so whoever approves there approves it.
#pragma once

#include <optional>
#include <string>

#include "datasets/structure/proposals.h"
#include "models/definition.h"

namespace varve::models {

// A new metric, or a new definition for one.
datasets::Proposal ProposeMetric(const datasets::Session& session, const DatasetName& name,
                                 Metric metric, datasets::Approval approval);

// Approving it builds it. Refuses with `name_taken` the name of one that has been approved.
datasets::Proposal Derive(const datasets::Session& session, const DatasetName& name,
                          const std::string& collection, const Derivation& derivation,
                          datasets::Approval approval);

// As datasets::Approve, for either of these.
datasets::Proposal Approve(const datasets::Session& session, const catalog::Entry& entry,
                           std::optional<int64_t> expected);

void CheckRowLimit(int64_t row_limit);

}  // namespace varve::models
