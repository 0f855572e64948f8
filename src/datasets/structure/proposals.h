// Every change of structure is a proposal. That of someone who may approve it is approved as it is
// made, unless it is told to wait. One waits for each dataset at a time.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/proposals.h"
#include "datasets/structure/describe_change.h"
#include "datasets/structure/relationships.h"

namespace varve::datasets {

struct Rejection {
  std::string by;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    field(self.by, {"by", "Who rejected it."});
    field(self.reason, {"reason", "Why."});
  }
};

struct Proposal {
  std::string dataset;
  std::string kind;
  int64_t number = 0;
  catalog::ProposalState state = catalog::ProposalState::kWaiting;
  std::string author;
  Instant proposed_at;
  ChangeInWords words;
  Structure structure;
  std::vector<RelationshipReport> relationships;
  std::string decided_by;
  std::string reason;
  std::optional<Rejection> last_rejection;
  Version version;
  StructureVersion structure_version;
  bool dry_run = false;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.kind, {"kind", "What that is: a dataset, a derived dataset or a metric."});
    field(self.number, {"number", "Counts its proposals from 1; 0 if nothing would change."});
    field(self.state, {"state", "What became of it."});
    field(self.author, {"author", "Who proposed it."});
    field(self.proposed_at, {"proposed_at", "When."});
    self.words.Fields(field);
    field(self.structure, {"structure", "The whole structure that is proposed."});
    field(self.relationships, {"relationships", "How well its relationships match."});
    field(self.decided_by, {"decided_by", "Who approved, rejected or withdrew it.", kSparse});
    field(self.reason, {"reason", "Why it was rejected.", kSparse});
    field(self.last_rejection, {"last_rejection", "Why the proposal before it was rejected."});
    field(self.version, {"version", "The dataset's version now."});
    field(self.structure_version, {"structure_version", "Its structure version now."});
    field(self.dry_run,
          {"dry_run", "Nothing was stored; `state` is what would become of it.", kSparse});
  }
};

// What the catalog keeps of a proposal.
struct ProposalContent {
  Structure base;
  Structure structure;
  ChangeInWords words;
  std::vector<RelationshipReport> relationships;
  std::vector<std::string> retires;
  Json definition;
  std::vector<std::string> inputs;

  void Fields(this auto& self, auto&& field) {
    field(self.base, {"base", "The structure that it was made from."});
    field(self.structure, {"structure", "The structure that it asks for."});
    self.words.Fields(field);
    field(self.relationships, {"relationships", "As measured when it was made."});
    field(self.retires, {"retires", "The ids of the metrics that it gives up.", kSparse});
    field(self.definition, {"definition", "Of a metric or a derived dataset.", kSparse});
    field(self.inputs, {"inputs", "The ids of the datasets that it reads.", kSparse});
  }
};

enum class Approval { kAtOnce, kWait, kRehearse };

// Gives the structure to propose, from the one that the dataset has.
using Revision = std::function<Structure(const Structure&)>;

enum class Guesses : bool { kConfirm, kKeep };

// The revision that makes a dataset's structure this one. Every type is stated, except that kKeep
// leaves a guess that `structure` repeats as one.
Revision ReplaceWith(Structure structure, Guesses guesses = Guesses::kConfirm);

struct Conditions {
  std::optional<StructureVersion> based_on;  // Else it is refused with `conflict`.
  std::vector<std::string> retire;           // The dataset's metrics that its approval trashes.
};

// The creator of a new dataset is its owner. An assistant never approves.
bool ApprovesOwn(const Session& session, const Dataset& dataset);

// Both refuse what could not be approved as the data stands. A new relationship must point at a
// dataset that the asker reads whole, and those to datasets that they do not see are kept.
Proposal Create(const Session& session, const DatasetName& name, const std::string& collection,
                catalog::DatasetKind kind, Structure structure, Approval approval);
Proposal Propose(const Session& session, const std::string& name, const Revision& revise,
                 Approval approval, const Conditions& conditions = {});

// The number of a waiting proposal of this structure, which it makes if need be. Nothing if it
// lost a race.
std::optional<int64_t> AwaitApproval(const Session& session, const Dataset& dataset,
                                     const Structure& structure);

// For the kinds of proposal that higher layers add. The first gives the new one's number.
int64_t AddWaiting(const Session& session, const catalog::Entry& entry,
                   const ProposalContent& content);
std::pair<int64_t, ProposalContent> RequireWaiting(const Session& session,
                                                   const catalog::Entry& entry,
                                                   std::optional<int64_t> expected);

// Checks the waiting proposal again, against the data as it now is. Columns that loads have added
// or widened since it was made are kept. Refuses with `conflict` if its number is not
// `expected`, so that nobody approves what they have not read.
Proposal Approve(const Session& session, const std::string& name, std::optional<int64_t> expected);

Proposal Reject(const Session& session, const std::string& name, const std::string& reason,
                std::optional<int64_t> expected);

// For its author, and for those who could reject it.
Proposal Withdraw(const Session& session, const std::string& name);

// A dataset's proposals, newest first; or with no name, all that wait where the asker may
// propose, oldest first.
std::vector<Proposal> ListProposals(const Session& session, const std::optional<std::string>& name);

}  // namespace varve::datasets
