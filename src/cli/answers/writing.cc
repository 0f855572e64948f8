// How the answers of operations/writing.cc look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentOutcome(const Json& outcome) {
  const bool dry_run = outcome["dry_run"].AsBool();
  const std::string_view verb = outcome["changed"].AsBool() ? (dry_run ? "would be" : "is now")
                                                            : (dry_run ? "would stay" : "stays");
  const std::string freshness = PresentFreshness(outcome);
  std::string text = fmt::format("{}{} {} at version {} ({}): {}; {} in all{}.\n",
                                 dry_run ? "Dry run, nothing was written: " : "",
                                 outcome["dataset"].text(), verb, outcome["version"].text(),
                                 outcome["mode"].text(), PresentCounts(outcome),
                                 Counted(outcome["total"].AsInt(), "row"),
                                 freshness.empty() ? "" : ", " + freshness);
  return text + PresentLines("  verified: ", outcome["verified"]) +
         PresentRelationships(outcome["relationships"]) + PresentLines("Note: ", outcome["notes"]);
}

}  // namespace

Presenters WritingPresenters() {
  return {{"datasets.load", PresentOutcome},
          {"datasets.edit", PresentOutcome},
          {"versions.restore", PresentOutcome}};
}

}  // namespace varve::cli
