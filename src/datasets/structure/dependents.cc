#include "datasets/structure/dependents.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/structure/relationships.h"

namespace varve::datasets {

void RefuseIfNeeded(const Session& session, const Dataset& dataset, std::string code,
                    std::string_view what) {
  std::vector<std::string> reasons;
  std::vector<std::string> cures;
  bool told_of_unseen = false;
  for (const catalog::Dependent& dependent :
       catalog::DependentsOf(session.workspace.catalog, dataset.entry.id)) {
    if (!access::Sees(session.principal, dependent.entry)) {
      if (std::exchange(told_of_unseen, true)) continue;
      reasons.emplace_back("something that you do not see depends on it");
      cures.emplace_back("Ask an admin what that is.");
      continue;
    }
    const DatasetName& name = dependent.entry.name;
    switch (dependent.entry.kind) {
      case catalog::Kind::kDataset:
        reasons.push_back(
            fmt::format("{} has a relationship to its {}", name, Join(dependent.columns)));
        cures.push_back(fmt::format(
            "For {0}, run `varve alter {0} --drop-relationship {1}`, or trash it first.", name,
            dataset.name()));
        break;
    }
  }
  if (reasons.empty()) return;
  throw Refusal(std::move(code), fmt::format("{}: {}.", what, Join(reasons, "; ")),
                Join(cures, " "));
}

void RecheckDependents(Workspace& workspace, const Dataset& dataset) {
  for (const auto& dependent : catalog::DependentsOf(workspace.catalog, dataset.entry.id)) {
    RecordNeeds(workspace, Open(workspace, dependent.entry));
  }
}

}  // namespace varve::datasets
