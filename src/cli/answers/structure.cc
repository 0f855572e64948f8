// How proposals and key trials look.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentBody(const Json& proposal) {
  std::string text = PresentLines("  ", proposal["changes"]) +
                     PresentLines("Watch out: ", proposal["warnings"]) +
                     PresentRelationships(proposal["relationships"]);
  if (!proposal["reason"].is_null())
    text += "Reason: " + Printable(proposal["reason"].text()) + "\n";
  if (const Json& rejection = proposal["last_rejection"]; !rejection.is_null()) {
    text += Printable(fmt::format("The proposal before it was rejected by {}: {}",
                                  rejection["by"].text(), rejection["reason"].text())) +
            "\n";
  }
  return text;
}

std::string PresentProposal(const Json& proposal) {
  const std::string& dataset = proposal["dataset"].text();
  const std::string& state = proposal["state"].text();
  if (proposal["changes"].items().empty()) return dataset + " already has that structure.\n";
  if (!proposal["dry_run"].is_null()) {
    return fmt::format("A dry run: this would {}. Nothing was stored.\n{}",
                       state == "approved" ? "be applied at once" : "wait for approval",
                       PresentBody(proposal));
  }
  if (state == "approved" && proposal["kind"].text() != "dataset") {
    return fmt::format("The {} {} is ready.\n{}", proposal["kind"].text(), dataset,
                       PresentBody(proposal));
  }
  if (state == "approved") {
    return fmt::format("{} now has structure version {}.\n{}", dataset,
                       proposal["structure_version"].text(), PresentBody(proposal));
  }
  if (state == "waiting") {
    return fmt::format("Proposal {0} for {1} is waiting.\n{2}`varve approve {1}` applies it.\n",
                       proposal["number"].text(), dataset, PresentBody(proposal));
  }
  return fmt::format("Proposal {} for {} was {}.\n", proposal["number"].text(), dataset, state);
}

std::string PresentProposals(const Json& answer) {
  std::string text;
  for (const Json& proposal : answer["proposals"].items()) {
    text += fmt::format("{}{} {}: {}, proposed by {} at {} UTC\n{}", text.empty() ? "" : "\n",
                        proposal["dataset"].text(), proposal["number"].text(),
                        proposal["state"].text(), Printable(proposal["author"].text()),
                        Moment(proposal["proposed_at"]), PresentBody(proposal));
  }
  return text.empty() ? "There are no proposals.\n" : text;
}

std::string PresentKeyTrial(const Json& trial) {
  std::string text;
  const std::string rows = Counted(trial["rows"].AsInt(), "row");
  if (!trial["holds"].is_null() && trial["holds"].AsBool()) {
    text = fmt::format("{} would do as a key: unique and never blank in {}.\n",
                       Listed(trial["key"]), rows);
  } else if (!trial["holds"].is_null()) {
    Error failure = Refusal(
        "",
        fmt::format("{} would not do as a key: {} repeated and {} blank, in {}.",
                    Listed(trial["key"]), Count(trial["repeated"]), Count(trial["blank"]), rows),
        "");
    failure.problems = FromJson<std::vector<Problem>>(trial["examples"], "The examples");
    text = PresentError(failure, "");
  }
  for (const Json& key : trial["suggestions"].items())
    text += "Suggested key: " + Listed(key) + "\n";
  return trial["suggestions"].items().empty() ? text + "No key of one or two columns was found.\n"
                                              : text;
}

}  // namespace

Presenters StructurePresenters() {
  return {{"datasets.create", PresentProposal},   {"metrics.propose", PresentProposal},
          {"derived.create", PresentProposal},    {"proposals.alter", PresentProposal},
          {"proposals.propose", PresentProposal}, {"proposals.approve", PresentProposal},
          {"proposals.reject", PresentProposal},  {"proposals.withdraw", PresentProposal},
          {"proposals.list", PresentProposals},   {"keys.try", PresentKeyTrial}};
}

}  // namespace varve::cli
