// How loads, edits and inspections look.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentOutcome(const Json& outcome) {
  const bool dry_run = outcome["dry_run"].AsBool();
  std::string_view verb = dry_run ? "would stay" : "stays";
  if (outcome["changed"].AsBool()) verb = dry_run ? "would be" : "is now";
  if (!outcome["repeated"].is_null()) verb = "already got this load,";
  const std::string freshness = PresentFreshness(outcome);
  std::string text = fmt::format(
      "{}{} {} at version {} ({}): {}; {} in all{}.\n",
      dry_run ? "Dry run, nothing was written: " : "", outcome["dataset"].text(), verb,
      outcome["version"].text(), outcome["mode"].text(), PresentCounts(outcome),
      Counted(outcome["total"].AsInt(), "row"), freshness.empty() ? "" : ", " + freshness);
  return text + PresentLines("  verified: ", outcome["verified"]) +
         PresentRelationships(outcome["relationships"]) + PresentLines("Note: ", outcome["notes"]);
}

std::string PresentFill(const Json& filled) {
  const std::string& seed = filled["seed"].text();
  if (filled["preview"].is_null()) return PresentOutcome(filled) + "The seed was " + seed + ".\n";
  return PresentPage(filled["preview"]) +
         fmt::format("Nothing was written. With --seed {}, a fill starts with these rows.\n", seed);
}

std::string PresentAdoption(const Json& adopted) {
  return fmt::format("{} was adopted with {}, and has {}.\n", adopted["dataset"].text(),
                     Counted(adopted["version"].AsInt(), "version"),
                     Counted(adopted["total"].AsInt(), "row")) +
         PresentLines("Note: ", adopted["notes"]);
}

std::string PresentDetected(const Json& file) {
  std::string text = file["name"].text() + ": " + file["format"].text();
  for (const auto& [flag, value] : file["detected"].members()) {
    if (flag != "format") text += fmt::format(", {} {}", flag, value.Dump());
  }
  return Printable(text) + "\n";
}

std::string PresentProspect(const Json& inspection) {
  const std::string& outcome = inspection["outcome"].text();
  if (outcome == "initialise")
    return "Outcome: initialise. A load would take this as its structure.\n";
  if (outcome == "load") return "Outcome: load. The rows fit the structure as it is.\n";
  if (outcome == "merge") {
    return inspection["new_columns"].items().empty()
               ? "Outcome: merge. A load would change a guessed type.\n"
               : "Outcome: merge. A load with --add-columns would add the new columns.\n";
  }
  return "Outcome: blocked. " +
         PresentError(FromJson<Error>(inspection["blocked_by"], "A refusal"), "");
}

std::string PresentInspection(const Json& inspection) {
  std::string text;
  for (const Json& file : inspection["files"].items()) text += PresentDetected(file);
  text +=
      fmt::format("\n{}\n{}{} in all.\n\n", PresentColumns(inspection["columns"]),
                  PresentPage(inspection["sample"]), Counted(inspection["rows"].AsInt(), "row"));
  for (const auto& [field, label] :
       {std::pair{"new_columns", "New"}, {"missing_columns", "Missing"}}) {
    if (inspection[field].items().empty()) continue;
    text += fmt::format("{} columns: {}\n", label, Listed(inspection[field]));
  }
  for (const char* field : {"type_conflicts", "file_conflicts"}) {
    for (const Json& conflict : inspection[field].items()) {
      text += Printable(fmt::format("Conflict: {} {}.", conflict["column"].text(),
                                    conflict["detail"].text())) +
              "\n";
    }
  }
  return text + PresentLines("Note: ", inspection["notes"]) + PresentProspect(inspection);
}

}  // namespace

Presenters WritingPresenters() {
  return {{"datasets.load", PresentOutcome},    {"results.save", PresentOutcome},
          {"derived.rebuild", PresentOutcome},  {"datasets.edit", PresentOutcome},
          {"versions.restore", PresentOutcome}, {"datasets.fill", PresentFill},
          {"datasets.adopt", PresentAdoption},  {"files.inspect", PresentInspection},
          {"objects.remove", PresentOutcome}};
}

}  // namespace varve::cli
