// The operations on structures and proposals.
#include "base/label.h"
#include "datasets/begin.h"
#include "datasets/metadata.h"
#include "datasets/objects/objects.h"
#include "datasets/structure/alteration.h"
#include "datasets/structure/proposals.h"
#include "datasets/structure/try_key.h"
#include "models/proposing.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using datasets::Approval;
using datasets::Proposal;

struct CreateRequest {
  DatasetName name;
  std::optional<datasets::Structure> structure;
  catalog::DatasetKind kind = catalog::DatasetKind::kDelta;
  std::string collection;
  datasets::Metadata metadata;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The new dataset.", kPositional | kNeeded});
    field(self.structure,
          {"structure", "Its structure; without one, its first file sets it.", kFromFile, "FILE"});
    field(self.kind, {"kind",
                      "`delta`, `kafka` and `rest` hold rows; `object` any files; `code` one .sql "
                      "or .py file."});
    field(self.collection, datasets::kCollectionField);
    self.metadata.Fields(field);
    field(self.wait, kWaitField);
  }
};

Proposal Create(const Context& context, const CreateRequest& request) {
  if (request.kind == catalog::DatasetKind::kDerived)
    throw UsageError("A derived dataset needs its query.", "Use `varve derive`.");
  const bool holds_files = catalog::Entry{.dataset_kind = request.kind}.HoldsFiles();
  if (holds_files && request.structure)
    throw UsageError("A dataset that holds files has no structure.", "Leave out --structure.");
  const datasets::Metadata metadata = Tidied(request.metadata);
  Proposal proposal =
      datasets::Create(context.session, request.name, request.collection, request.kind,
                       holds_files ? datasets::ObjectStructure()
                                   : request.structure.value_or(datasets::Placeholder()),
                       request.wait ? Approval::kWait : Approval::kAtOnce);
  if (metadata != datasets::Metadata()) {
    ReviseMetadata(context.session, EntryNamed(context, proposal.dataset),
                   [&](datasets::Metadata& blank) { blank = metadata; });
  }
  return proposal;
}

struct Submission {
  bool wait = false;
  bool dry_run = false;
  std::vector<std::string> retire;

  Approval approval() const {
    if (dry_run) return Approval::kRehearse;
    return wait ? Approval::kWait : Approval::kAtOnce;
  }

  void Fields(this auto& self, auto&& field) {
    field(self.wait, kWaitField);
    field(self.dry_run, {"dry_run", "Check it and read it back, and store nothing."});
    field(self.retire,
          {"retire", "Metrics to give up: its approval trashes them.", kCommas, "A,B"});
  }
};

struct ProposeRequest {
  std::string name;
  datasets::Structure structure;
  bool keep_guesses = false;
  std::optional<StructureVersion> if_structure_version;
  Submission submission;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.structure, {"structure", "The whole new structure.", kFromFile | kNeeded, "FILE"});
    field(self.keep_guesses,
          {"keep_guesses", "Columns that are still marked `guessed` stay guesses."});
    field(self.if_structure_version,
          {"if_structure_version", "Refuse unless the structure is at this version."});
    self.submission.Fields(field);
  }
};

Proposal Propose(const Context& context, const ProposeRequest& request) {
  return datasets::Propose(context.session, request.name,
                           ReplaceWith(request.structure, datasets::Guesses{request.keep_guesses}),
                           request.submission.approval(),
                           {request.if_structure_version, request.submission.retire});
}

struct AlterRequest {
  std::string name;
  datasets::Alteration alteration;
  Submission submission;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    self.alteration.Fields(field);
    self.submission.Fields(field);
  }
};

Proposal Alter(const Context& context, const AlterRequest& request) {
  if (ToJson(request.alteration) == ToJson(datasets::Alteration())) {
    throw UsageError("No change was asked for.", "`varve alter --help` lists what can change.");
  }
  return datasets::Propose(
      context.session, request.name,
      [&](const datasets::Structure& current) { return Altered(current, request.alteration); },
      request.submission.approval(), {.retire = request.submission.retire});
}

struct Proposals {
  std::vector<Proposal> proposals;

  void Fields(this auto& self, auto&& field) {
    field(self.proposals, {"proposals", "A dataset's, newest first; or all that wait."});
  }
};

Proposals List(const Context& context, const OptionalNameRequest& request) {
  return {datasets::ListProposals(context.session, request.name)};
}

struct DecisionRequest {
  std::string name;
  std::optional<int64_t> number;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.number, {"number", "Refuse unless this is the proposal that waits."});
  }
};

Proposal Approve(const Context& context, const DecisionRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  if (entry.IsDefined()) return models::Approve(context.session, entry, request.number);
  return datasets::Approve(context.session, request.name, request.number);
}

struct RejectRequest {
  DecisionRequest proposal;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    self.proposal.Fields(field);
    field(self.reason, {"reason", "Why; it is shown with the next proposal.", kNeeded, "TEXT"});
  }
};

Proposal Reject(const Context& context, const RejectRequest& request) {
  CheckDescription("A reason", request.reason);
  return datasets::Reject(context.session, request.proposal.name, request.reason,
                          request.proposal.number);
}

Proposal Withdraw(const Context& context, const NameRequest& request) {
  return datasets::Withdraw(context.session, request.name);
}

struct TryKeyRequest {
  std::string name;
  std::vector<std::string> columns;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.columns, {"columns", "The key to try, as A,B; without one, it only suggests.",
                         kPositional | kCommas});
  }
};

datasets::KeyTrial TryKey(const Context& context, const TryKeyRequest& request) {
  return datasets::TryKey(context.workspace(), OpenStructured(context.workspace(), request.name),
                          request.columns);
}

}  // namespace

std::vector<Operation> StructureOperations() {
  constexpr Needs kProposer = {Target::kDataset, Permission::kPropose};
  constexpr Needs kApprover = {Target::kDataset, Permission::kApprove};
  return {
      Define({"datasets.create",
              "create",
              "POST /datasets",
              "Create an empty dataset with a stated structure.",
              {Target::kDatasetOrNew, Permission::kCreate},
              kCreates},
             Create),
      Define({"proposals.alter", "alter", "PATCH /datasets/{name}/structure",
              "Propose a change of structure, given as flags.", kProposer},
             Alter),
      Define({"proposals.propose", "propose", "PUT /datasets/{name}/structure",
              "Propose a whole new structure, from a file.", kProposer},
             Propose),
      Define({"proposals.list", "proposals", "GET /proposals",
              "List a dataset's proposals, or all that wait.", kProposer, kForAnyKind},
             List),
      Define({"proposals.approve", "approve", "POST /datasets/{name}/proposal/approve",
              "Check a waiting proposal again, and apply it.", kApprover, kForAnyKind},
             Approve),
      Define({"proposals.reject", "reject", "POST /datasets/{name}/proposal/reject",
              "Turn down a waiting proposal, with a reason.", kApprover, kForAnyKind},
             Reject),
      Define({"proposals.withdraw", "withdraw", "DELETE /datasets/{name}/proposal",
              "Take back a waiting proposal.", kProposer, kForAnyKind},
             Withdraw),
      Define({"keys.try", "try-key", "GET /datasets/{name}/key-trial",
              "Test whether some columns would do as a key, and suggest some.", kProposer},
             TryKey),
  };
}

}  // namespace varve::operations
