#include "datasets/structure/dependents.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/structure/relationships.h"

namespace varve::datasets {

void RefuseIfNeeded(Workspace& workspace, const Dataset& dataset, std::string code,
                    std::string_view what) {
  std::vector<std::string> reasons;
  std::vector<std::string> cures;
  for (const catalog::Dependent& dependent :
       catalog::DependentsOf(workspace.catalog, dataset.entry.id)) {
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
