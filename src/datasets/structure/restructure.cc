#include "datasets/structure/restructure.h"

#include <fmt/format.h>

#include "base/text.h"
#include "datasets/structure/change_rules.h"
#include "datasets/write/audit.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {
namespace {

std::vector<RelationshipReport> MeasureOwn(const Session& session, const Dataset& dataset,
                                           const Structure& structure, const RowFiles& files) {
  std::vector<RelationshipReport> reports;
  Workspace& workspace = session.workspace;
  for (const Relationship& relationship : structure.relationships) {
    if (!MayReport(session, dataset, relationship.to)) continue;
    if (HasLapsed(workspace, dataset, relationship)) continue;
    const RelationshipReport& report =
        reports.emplace_back(Measure(workspace, dataset, structure, files, relationship));
    if (report.matched == 0 && report.unmatched > 0 &&
        !std::ranges::contains(dataset.structure().relationships, relationship)) {
      throw Refusal(
          "bad_relationship",
          fmt::format("None of the {} of {} with a value in {} matches the key of {}. "
                      "They hold values such as {}.",
                      Counted(report.unmatched, "row"), dataset.name(), Join(relationship.columns),
                      relationship.to, Join(report.examples, "; ")),
          fmt::format("Check that these are the right columns, or load {} first.",
                      relationship.to));
    }
  }
  return reports;
}

std::optional<Restructuring> Attempt(Transaction& transaction, const Structure& structure,
                                     int64_t proposal, const std::vector<std::string>& retired) {
  Workspace& workspace = transaction.session().workspace;
  const Dataset& dataset = transaction.dataset();
  CheckChange(transaction.session(), dataset, structure, retired);
  const std::vector<catalog::Need> needs = NeedsOf(workspace, dataset, structure);
  const Layout layout = Restructured(dataset.layout, structure);
  const RowFiles files =
      StoredUnder(workspace, dataset, layout, TightensRules(dataset.structure(), structure),
                  transaction.drafts());
  std::vector<RelationshipReport> reports =
      MeasureOwn(transaction.session(), dataset, structure, files);
  if (!transaction.is_dry_run()) catalog::AddNeeds(workspace.catalog, dataset.entry.id, needs);
  CommitRecord record = transaction.NextRecord(Action::kStructure);
  record.proposal = proposal;
  record.retires = retired;
  if (!transaction.Commit(std::move(record), layout, files)) return std::nullopt;
  // A need that is left over is dropped when it first stands in the way.
  if (!transaction.is_dry_run()) {
    AfterLanding([&] { catalog::SetNeeds(workspace.catalog, dataset.entry.id, needs); });
  }
  return Restructuring{dataset, std::move(reports)};
}

}  // namespace

std::vector<RelationshipReport> TryStructure(const Session& session, const Dataset& dataset,
                                             const Structure& structure,
                                             const std::vector<std::string>& retired) {
  Transaction transaction(session, dataset, DryRun::kYes);
  return Attempt(transaction, structure, 0, retired)->relationships;
}

std::optional<Restructuring> Restructure(const Session& session, const Dataset& dataset,
                                         const Structure& structure, int64_t proposal,
                                         const std::vector<std::string>& retired) {
  Transaction transaction(session, dataset);
  return Attempt(transaction, structure, proposal, retired);
}

Structure Rebased(Structure proposed, const Structure& base, const Structure& current) {
  for (const Column& column : current.columns) {
    const Column* was = Named(base.columns, column.name);
    const auto ours = std::ranges::find(proposed.columns, column.name, &Column::name);
    if (ours == proposed.columns.end()) {
      if (was == nullptr) proposed.columns.push_back(column);
    } else if (was != nullptr && ours->type == was->type) {
      ours->type = column.type;
      ours->guessed &= column.guessed;
      ours->always_blank &= column.always_blank;
    }
  }
  if (proposed.key == base.key) proposed.key = current.key;
  return Validated(std::move(proposed));
}

}  // namespace varve::datasets
