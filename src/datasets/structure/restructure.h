// Giving a dataset another structure: every check that a proposal must pass, and the commit.
#pragma once

#include <optional>
#include <vector>

#include "datasets/structure/relationships.h"

namespace varve::datasets {

// Refuses what the change rules or the stored rows do not allow, and writes nothing. Gives how
// the structure's relationships would match.
std::vector<RelationshipReport> TryStructure(const Session& session, const Dataset& dataset,
                                             const Structure& structure,
                                             const std::vector<std::string>& retired);

struct Restructuring {
  Dataset dataset;  // Afterwards.
  std::vector<RelationshipReport> relationships;
};

// The same checks, then the commit, which may create the dataset. `proposal` is the number of the
// waiting proposal that it approves, or 0. Nothing if another writer got there first.
std::optional<Restructuring> Restructure(const Session& session, const Dataset& dataset,
                                         const Structure& structure, int64_t proposal,
                                         const std::vector<std::string>& retired);

// `proposed`, which was made from `base`, with what loads have since done to make that `current`.
Structure Rebased(Structure proposed, const Structure& base, const Structure& current);

}  // namespace varve::datasets
