#include "datasets/structure/proposals.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/begin.h"
#include "datasets/objects/objects.h"
#include "datasets/seen.h"
#include "datasets/structure/dependents.h"
#include "datasets/structure/restructure.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {
namespace {

using catalog::ProposalState;
using catalog::StoredProposal;

using Content = ProposalContent;

Content ContentOf(const StoredProposal& stored) {
  constexpr std::string_view kDocument = "A stored proposal";
  return FromJson<Content>(Json::Parse(stored.content, kDocument), kDocument,
                           UnknownFields::kIgnore);
}

bool MayReadDefinition(const Session& session, const Content& content) {
  return std::ranges::all_of(content.inputs, [&](const std::string& id) {
    const auto input = catalog::FindById(session.workspace.catalog, id);
    return !input || access::ReadsWhole(session.principal, *input);
  });
}

Content SeenContent(const Session& session, const Dataset& dataset, Content content) {
  std::erase_if(content.relationships, [&](const RelationshipReport& report) {
    return !MayReport(session, dataset, report.relationship.to);
  });
  const Structure base = WithoutUnseenTargets(session, content.base);
  Structure structure = WithoutUnseenTargets(session, content.structure);
  if (base != content.base || structure != content.structure) {
    content.words = DescribeChange(base, structure, dataset.standing().rows > 0);
  }
  if (!MayReadDefinition(session, content)) {
    content.words = {{"Its definition draws on data that you do not read whole."}};
  }
  content.structure = std::move(structure);
  return content;
}

// `all` is the dataset's proposals, in which the one before this is looked for.
Proposal Present(const Session& session, const StoredProposal& stored, const Dataset& dataset,
                 const std::vector<StoredProposal>& all) {
  Content content;
  // A decided one may have just landed, so a catalog that fails now only leaves the answer bare.
  const auto read = [&] { content = SeenContent(session, dataset, ContentOf(stored)); };
  if (stored.state == ProposalState::kWaiting) {
    read();
  } else {
    AfterLanding(read);
  }
  Proposal proposal{.dataset = dataset.name(),
                    .kind = std::string(NounFor(dataset.entry)),
                    .number = stored.number,
                    .state = stored.state,
                    .author = stored.author,
                    .proposed_at = stored.proposed_at,
                    .words = std::move(content.words),
                    .structure = std::move(content.structure),
                    .relationships = std::move(content.relationships),
                    .decided_by = stored.decided_by,
                    .reason = stored.reason,
                    .version = dataset.standing().version,
                    .structure_version = dataset.standing().structure_version};
  const auto previous = std::ranges::find(all, stored.number - 1, &StoredProposal::number);
  if (previous != all.end() && previous->state == ProposalState::kRejected) {
    proposal.last_rejection = {previous->decided_by, previous->reason};
  }
  return proposal;
}

Error AlreadyWaiting(const Dataset& dataset) {
  return Refusal(
      "proposal_waiting", fmt::format("A proposal for {} is already waiting.", dataset.name()),
      fmt::format("See it with `varve proposals {}`; then approve, reject or withdraw it.",
                  dataset.name()));
}

bool OneWaits(const std::vector<StoredProposal>& all) {
  return !all.empty() && all.front().state == ProposalState::kWaiting;
}

Error NoneWaiting(const Dataset& dataset) {
  return Refusal("no_proposal", fmt::format("No proposal for {} is waiting.", dataset.name()),
                 "`varve proposals` lists those that are.");
}

// A new dataset whose first structure must wait holds its name, and has no log yet.
bool Reserve(const Session& session, const Dataset& dataset, StoredProposal& stored) {
  catalog::Catalog& catalog = session.workspace.catalog;
  Register(session, dataset.entry);
  bool reserved = false;
  catalog.Transact([&] {
    reserved = catalog::Activate(catalog, dataset.entry) && catalog::AddProposal(catalog, stored);
    if (!reserved) catalog::RemoveEntry(catalog, dataset.entry.id);
  });
  return reserved;
}

void CheckNewTargets(const Session& session, const Dataset& dataset, const Structure& structure) {
  for (const Relationship& relationship : structure.relationships) {
    if (relationship.to == dataset.name() ||
        std::ranges::contains(dataset.structure().relationships, relationship))
      continue;
    access::RequireWhole(
        session.principal,
        access::RequireSeen(session.workspace.catalog, session.principal, relationship.to),
        "point a relationship at it");
  }
}

std::string MetricToRetire(const Session& session, const Dataset& dataset,
                           const std::string& name) {
  const catalog::Entry metric = access::RequireLive(session.workspace.catalog, session.principal,
                                                    name, access::Permission::kRead);
  if (metric.parent_id != dataset.entry.id) {
    throw Refusal(
        "wrong_kind", fmt::format("{} is not a metric of {}.", name, dataset.name()),
        "A proposal retires only its own dataset's metrics. Have any other trashed first.");
  }
  RefuseIfNeeded(session, metric);
  return metric.id;
}

// `revise` is shown only what the asker sees.
Structure Revised(const Session& session, const Structure& current, const Revision& revise) {
  Structure next = revise(WithoutUnseenTargets(session, current));
  for (const Relationship& relationship : current.relationships) {
    if (!SeesTarget(session, relationship) &&
        !std::ranges::contains(next.relationships, relationship)) {
      next.relationships.push_back(relationship);
    }
  }
  return next;
}

std::optional<Proposal> Submit(const Session& session, Dataset dataset, Structure structure,
                               Approval approval, const std::vector<std::string>& retire = {}) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const std::vector<StoredProposal> earlier = catalog::ProposalsFor(catalog, dataset.entry.id);
  if (OneWaits(earlier)) throw AlreadyWaiting(dataset);
  Content content{.base = dataset.structure(), .structure = Validated(std::move(structure))};
  CheckNewTargets(session, dataset, content.structure);
  content.words = DescribeChange(content.base, content.structure, dataset.standing().rows > 0);
  for (const std::string& name : retire) {
    content.retires.push_back(MetricToRetire(session, dataset, name));
    content.words.changes.push_back(fmt::format("Retire the metric {}.", name));
  }
  if (!retire.empty() && content.structure == content.base) {
    throw UsageError("--retire goes with a change of structure.",
                     "To give up a metric by itself, trash it.");
  }
  StoredProposal stored{.subject_id = dataset.entry.id,
                        .state = ProposalState::kApproved,
                        .author = session.principal.name,
                        .proposed_at = session.workspace.clock()};
  const bool changes = content.structure != content.base;
  if (approval == Approval::kRehearse) {
    if (changes)
      content.relationships = TryStructure(session, dataset, content.structure, content.retires);
    if (changes && !ApprovesOwn(session, dataset)) stored.state = ProposalState::kWaiting;
    stored.content = ToJson(content).Dump();
    Proposal rehearsed = Present(session, stored, dataset, earlier);
    rehearsed.dry_run = true;
    return rehearsed;
  }
  if (changes && (approval == Approval::kWait || !ApprovesOwn(session, dataset))) {
    content.relationships = TryStructure(session, dataset, content.structure, content.retires);
    stored.state = ProposalState::kWaiting;
  } else if (changes) {
    std::optional<Restructuring> done =
        Restructure(session, dataset, content.structure, 0, content.retires);
    if (!done) return std::nullopt;
    dataset = std::move(done->dataset);
    content.relationships = std::move(done->relationships);
    stored.decided_by = stored.author;
  }
  stored.content = ToJson(content).Dump();
  if (dataset.entry.state == catalog::State::kCreating) {
    if (!Reserve(session, dataset, stored)) return std::nullopt;
  } else if (stored.state == ProposalState::kWaiting) {
    if (!catalog::AddProposal(catalog, stored)) throw AlreadyWaiting(dataset);
  } else if (changes) {
    AfterLanding([&] { std::ignore = catalog::AddProposal(catalog, stored); });
  }
  return Present(session, stored, dataset, earlier);
}

Proposal Decide(const Session& session, const std::string& name, ProposalState state,
                const std::string& reason) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const Dataset dataset = Open(session.workspace, name);
  std::vector<StoredProposal> all = catalog::ProposalsFor(catalog, dataset.entry.id);
  if (!OneWaits(all)) throw NoneWaiting(dataset);
  StoredProposal& stored = all.front();
  const std::string& asker = session.principal.name;
  if (stored.author != asker && !stored.author.starts_with(asker + " (")) {
    access::Require(session.principal, dataset.entry, access::Permission::kApprove);
  }
  stored.state = state;
  stored.decided_by = session.principal.name;
  stored.reason = reason;
  if (!catalog::DecideProposal(catalog, stored)) throw NoneWaiting(dataset);
  return Present(session, stored, dataset, all);
}

}  // namespace

Revision ReplaceWith(Structure structure, Guesses guesses) {
  return [structure = std::move(structure), guesses](const Structure& current) {
    Structure next = structure;
    for (Column& column : next.columns) {
      const Column* old = Named(current.columns, column.name);
      if (guesses == Guesses::kKeep && column.guessed && old != nullptr && old->guessed &&
          old->type == column.type) {
        column.always_blank = old->always_blank;
      } else {
        column = Stated(column, column.type);
      }
      if (old != nullptr && column.header.empty()) column.header = old->header;
    }
    return next;
  };
}

bool ApprovesOwn(const Session& session, const Dataset& dataset) {
  if (dataset.entry.state == catalog::State::kCreating)
    return !session.principal.Is(access::Means::kAssistant);
  return access::HeldOn(session.principal, dataset.entry).Has(access::Permission::kApprove);
}

Proposal Create(const Session& session, const DatasetName& name, const std::string& collection,
                catalog::DatasetKind kind, Structure structure, Approval approval) {
  const Structure stated = ReplaceWith(std::move(structure))({});
  return UntilLanded(session.workspace, [&] {
    Dataset dataset = BeginUnlessTaken(session, name, collection);
    dataset.entry.dataset_kind = kind;
    return Submit(session, std::move(dataset), stated, approval);
  });
}

Proposal Propose(const Session& session, const std::string& name, const Revision& revise,
                 Approval approval, const Conditions& conditions) {
  const std::optional<StructureVersion>& based_on = conditions.based_on;
  return UntilLanded(session.workspace, [&] {
    const Dataset dataset = Open(session.workspace, name);
    RequireRows(dataset, "change its structure");
    if (const StructureVersion now = dataset.standing().structure_version;
        based_on.value_or(now) != now) {
      throw Refusal(
          "conflict",
          fmt::format("The structure of {} is at version {}, not {}. Nothing was proposed.", name,
                      now, *based_on),
          "Read it again, and make your change to it as it now is.");
    }
    return Submit(session, dataset, Revised(session, dataset.structure(), revise), approval,
                  conditions.retire);
  });
}

std::optional<int64_t> AwaitApproval(const Session& session, const Dataset& dataset,
                                     const Structure& structure) {
  const std::vector<StoredProposal> all =
      catalog::ProposalsFor(session.workspace.catalog, dataset.entry.id);
  if (OneWaits(all) && ContentOf(all.front()).structure == structure) return all.front().number;
  return Submit(session, dataset, structure, Approval::kWait)
      .transform([](const Proposal& proposal) { return proposal.number; });
}

int64_t AddWaiting(const Session& session, const catalog::Entry& entry, const Content& content) {
  StoredProposal stored{.subject_id = entry.id,
                        .author = session.principal.name,
                        .proposed_at = session.workspace.clock(),
                        .content = ToJson(content).Dump()};
  if (!catalog::AddProposal(session.workspace.catalog, stored)) throw AlreadyWaiting({entry});
  return stored.number;
}

std::pair<int64_t, Content> RequireWaiting(const Session& session, const catalog::Entry& entry,
                                           std::optional<int64_t> expected) {
  const std::vector<StoredProposal> all =
      catalog::ProposalsFor(session.workspace.catalog, entry.id);
  if (!OneWaits(all)) throw NoneWaiting({entry});
  const int64_t number = all.front().number;
  if (expected.value_or(number) == number) return {number, ContentOf(all.front())};
  throw Refusal("conflict",
                fmt::format("The proposal that waits for {} is number {}, not {}.", entry.name,
                            number, *expected),
                fmt::format("Read it with `varve proposals {}`.", entry.name));
}

Proposal Approve(const Session& session, const std::string& name, std::optional<int64_t> expected) {
  return UntilLanded(session.workspace, [&]() -> std::optional<Proposal> {
    const Dataset dataset = Open(session.workspace, name);
    const auto [number, content] = RequireWaiting(session, dataset.entry, expected);
    std::vector<StoredProposal> all =
        catalog::ProposalsFor(session.workspace.catalog, dataset.entry.id);
    StoredProposal& stored = *std::ranges::find(all, number, &StoredProposal::number);
    const Structure structure = Rebased(content.structure, content.base, dataset.structure());
    std::optional<Restructuring> done =
        Restructure(session, dataset, structure, stored.number, content.retires);
    if (!done) return std::nullopt;
    stored.state = ProposalState::kApproved;
    stored.decided_by = session.principal.name;
    Proposal proposal = Present(session, stored, done->dataset, all);
    AfterLanding([&] { proposal.structure = WithoutUnseenTargets(session, structure); });
    proposal.relationships = std::move(done->relationships);
    return proposal;
  });
}

Proposal Reject(const Session& session, const std::string& name, const std::string& reason,
                std::optional<int64_t> expected) {
  RequireWaiting(session, Open(session.workspace, name).entry, expected);
  return Decide(session, name, ProposalState::kRejected, reason);
}

Proposal Withdraw(const Session& session, const std::string& name) {
  return Decide(session, name, ProposalState::kWithdrawn, "");
}

std::vector<Proposal> ListProposals(const Session& session,
                                    const std::optional<std::string>& name) {
  Workspace& workspace = session.workspace;
  std::vector<Proposal> proposals;
  // Opening a dataset first settles a proposal whose approval reached the log but not the catalog.
  const auto add = [&](const Dataset& dataset) {
    const std::vector<StoredProposal> all =
        catalog::ProposalsFor(workspace.catalog, dataset.entry.id);
    for (const StoredProposal& stored : all) {
      if (name || stored.state == ProposalState::kWaiting) {
        proposals.push_back(Present(session, stored, dataset, all));
      }
    }
  };
  if (name) {
    add(Open(workspace, *name));
    return proposals;
  }
  for (const StoredProposal& stored : catalog::WaitingProposals(workspace.catalog)) {
    const auto entry = catalog::FindById(workspace.catalog, stored.subject_id);
    if (entry && entry->state == catalog::State::kLive &&
        access::HeldOn(session.principal, *entry).Has(access::Permission::kPropose)) {
      add(Open(workspace, *entry));
    }
  }
  return proposals;
}

}  // namespace varve::datasets
