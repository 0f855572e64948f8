#include "datasets/structure/dependents.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/structure/relationships.h"

namespace varve::datasets {
namespace {

struct Obstacle {
  catalog::Entry entry;
  std::string reason;
  std::string cure;
};

// Or else it is a dataset that has a relationship to it.
bool IsBuiltOnIt(const catalog::Entry& dependent) {
  return dependent.IsDefined() || dependent.StaysInPlace();
}

void RefuseIfAny(const Session& session, std::string code, std::string_view what,
                 std::vector<Obstacle> obstacles) {
  const auto is_unseen = [&](const Obstacle& obstacle) {
    return !access::Sees(session.principal, obstacle.entry);
  };
  if (std::erase_if(obstacles, is_unseen) > 0) {
    obstacles.push_back(
        {{}, "something that you do not see depends on it", "Ask an admin what that is."});
  }
  if (obstacles.empty()) return;
  std::vector<std::string> reasons;
  std::vector<std::string> cures;
  for (const Obstacle& obstacle : obstacles) {
    reasons.push_back(obstacle.reason);
    cures.push_back(obstacle.cure);
  }
  throw Refusal(std::move(code), fmt::format("{}: {}.", what, Join(reasons, "; ")),
                Join(cures, " "));
}

std::vector<Obstacle> Dependents(const Session& session, const catalog::Entry& entry) {
  std::vector<Obstacle> obstacles;
  for (const catalog::Dependent& dependent : DependentsOf(session.workspace.catalog, entry.id)) {
    const DatasetName& name = dependent.entry.name;
    if (IsBuiltOnIt(dependent.entry)) {
      obstacles.push_back({dependent.entry,
                           fmt::format("the {} {} is built on it", NounFor(dependent.entry), name),
                           fmt::format("Trash {} first.", name)});
      continue;
    }
    obstacles.push_back(
        {dependent.entry,
         fmt::format("{} has a relationship to its {}", name, Join(dependent.columns)),
         fmt::format("For {0}, run `varve alter {0} --drop-relationship {1}`, or trash it first.",
                     name, entry.name)});
  }
  return obstacles;
}

}  // namespace

void RefuseIfNeeded(const Session& session, const catalog::Entry& entry) {
  RefuseIfAny(session, "in_use", fmt::format("{} cannot be trashed", entry.name),
              Dependents(session, entry));
}

void RefuseIfPointedAt(const Session& session, const catalog::Entry& entry) {
  std::vector<Obstacle> obstacles = Dependents(session, entry);
  std::erase_if(obstacles, [](const Obstacle& obstacle) { return IsBuiltOnIt(obstacle.entry); });
  RefuseIfAny(session, "change_refused", fmt::format("{}'s key cannot change", entry.name),
              std::move(obstacles));
}

void RefuseIfBroken(const Session& session, const catalog::Entry& entry,
                    const std::vector<Breakage>& broken) {
  std::vector<Obstacle> obstacles;
  for (const auto& [other, why] : broken) {
    const bool may_know_why =
        access::ReadsInputsWhole(session.workspace.catalog, session.principal, other);
    obstacles.push_back(
        {other,
         fmt::format("it would break the {} {}{}", NounFor(other), other.name,
                     may_know_why ? " (" + why.substr(0, why.find_last_not_of('.') + 1) + ")" : ""),
         other.kind == catalog::Kind::kMetric && entry.kind == catalog::Kind::kDataset
             ? fmt::format("Redefine {0}, or give it up with --retire {0}.", other.name)
             : fmt::format("{} {} first.", other.IsDerived() ? "Trash" : "Change or trash",
                           other.name)});
  }
  RefuseIfAny(session, "change_refused", fmt::format("{} cannot change in that way", entry.name),
              std::move(obstacles));
}

void RecheckDependents(Workspace& workspace, const Dataset& dataset) {
  for (const auto& dependent : catalog::DependentsOf(workspace.catalog, dataset.entry.id)) {
    if (!IsBuiltOnIt(dependent.entry)) RecordNeeds(workspace, Open(workspace, dependent.entry));
  }
}

}  // namespace varve::datasets
