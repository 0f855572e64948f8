// The operations on structures and proposals.
#include "datasets/structure/alteration.h"
#include "datasets/structure/proposals.h"
#include "datasets/structure/try_key.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using datasets::Approval;
using datasets::Proposal;

constexpr FieldInfo kWait = {"wait", "Leave the proposal for someone else to approve."};

struct CreateRequest {
  DatasetName name;
  std::optional<datasets::Structure> structure;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The new dataset.", kPositional | kNeeded});
    field(self.structure,
          {"structure", "Its structure; without one, its first file sets it.", kFromFile, "FILE"});
    field(self.wait, kWait);
  }
};

Proposal Create(const Context& context, const CreateRequest& request) {
  return datasets::Create(context.session, request.name,
                          request.structure.value_or(datasets::Placeholder()),
                          Approval{request.wait});
}

struct ProposeRequest {
  std::string name;
  datasets::Structure structure;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.structure, {"structure", "The whole new structure.", kFromFile | kNeeded, "FILE"});
    field(self.wait, kWait);
  }
};

Proposal Propose(const Context& context, const ProposeRequest& request) {
  return datasets::Propose(context.session, request.name, ReplaceWith(request.structure),
                           Approval{request.wait});
}

struct AlterRequest {
  std::string name;
  datasets::Alteration alteration;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    self.alteration.Fields(field);
    field(self.wait, kWait);
  }
};

Proposal Alter(const Context& context, const AlterRequest& request) {
  if (ToJson(request.alteration) == ToJson(datasets::Alteration())) {
    throw UsageError("No change was asked for.", "`varve alter --help` lists what can change.");
  }
  return datasets::Propose(
      context.session, request.name,
      [&](const datasets::Structure& current) { return Altered(current, request.alteration); },
      Approval{request.wait});
}

struct Proposals {
  std::vector<Proposal> proposals;

  void Fields(this auto& self, auto&& field) {
    field(self.proposals, {"proposals", "A dataset's, newest first; or all that wait."});
  }
};

Proposals List(const Context& context, const OptionalNameRequest& request) {
  return {datasets::ListProposals(context.workspace(), request.name)};
}

Proposal Approve(const Context& context, const NameRequest& request) {
  return datasets::Approve(context.session, request.name);
}

struct RejectRequest {
  std::string name;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.reason, {"reason", "Why; it is shown with the next proposal.", kNeeded, "TEXT"});
  }
};

Proposal Reject(const Context& context, const RejectRequest& request) {
  return datasets::Reject(context.session, request.name, request.reason);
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
  return {
      Define({"datasets.create", "create", "Create an empty dataset with a stated structure.",
              Permission::kCreate},
             Create),
      Define({"proposals.alter", "alter", "Propose a change of structure, given as flags.",
              Permission::kPropose},
             Alter),
      Define({"proposals.propose", "propose", "Propose a whole new structure, from a file.",
              Permission::kPropose},
             Propose),
      Define({"proposals.list", "proposals", "List a dataset's proposals, or all that wait.",
              Permission::kRead},
             List),
      Define({"proposals.approve", "approve", "Check a waiting proposal again, and apply it.",
              Permission::kApprove},
             Approve),
      Define({"proposals.reject", "reject", "Turn down a waiting proposal, with a reason.",
              Permission::kApprove},
             Reject),
      Define(
          {"proposals.withdraw", "withdraw", "Take back a waiting proposal.", Permission::kPropose},
          Withdraw),
      Define({"keys.try", "try-key",
              "Test whether some columns would do as a key, and suggest some.", Permission::kRead},
             TryKey),
  };
}

}  // namespace varve::operations
