// The operations on data policies. Each answers with all of the dataset's.
#include "access/policies.h"

#include <fmt/format.h>

#include "access/users.h"
#include "datasets/dataset.h"
#include "lake/selecting.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct StatedPolicy {
  access::Holder holder;
  access::Rules rules;
  std::vector<std::string> later;

  void Fields(this auto& self, auto&& field) {
    self.holder.Fields(field);
    self.rules.Fields(field);
    field(self.later, {"later", "Columns that are hidden because they came after it."});
  }
};

struct Policies {
  std::string dataset;
  std::vector<StatedPolicy> policies;
  std::vector<std::string> columns;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.policies, {"policies", "One for each user or group that has one."});
    field(self.columns,
          {"columns", "Of what stays in place, the fields that a policy may name.", kSparse});
  }
};

// A dataset, or a source, virtual folder or linked dataset, whose policies hold for all in it.
struct Subject {
  catalog::Entry entry;
  Columns columns;

  const std::string& name() const { return entry.name.ToString(); }
};

Subject SubjectNamed(const Context& context, const std::string& name, bool needs_columns = false) {
  const catalog::Entry entry = EntryNamed(context, name);
  if (entry.StaysInPlace()) return {entry, lake::ColumnsForPolicy(context.session, entry)};
  RequireKind(entry, catalog::Kind::kDataset);
  const datasets::Dataset dataset = Open(context.workspace(), entry);
  if (needs_columns) RequireStructure(dataset);
  return {entry, dataset.structure().columns};
}

Policies PoliciesOf(const Context& context, const Subject& subject) {
  Policies list{subject.name()};
  if (subject.entry.StaysInPlace() && ReadsWhole(context.asker(), subject.entry))
    list.columns = NamesOf(subject.columns);
  for (const access::Policy& policy : access::PoliciesOn(context.catalog(), subject.entry.id)) {
    std::vector<std::string> later = policy.Hidden(subject.columns);
    std::erase_if(later, [&](const std::string& name) {
      return std::ranges::contains(policy.rules.hide, name);
    });
    list.policies.push_back(
        {access::HolderOf(context.catalog(), policy.holder_id), policy.rules, std::move(later)});
  }
  std::ranges::sort(list.policies, {}, &StatedPolicy::holder);
  return list;
}

Policies List(const Context& context, const NameRequest& request) {
  return PoliciesOf(context, SubjectNamed(context, request.name));
}

struct PolicyRequest {
  std::string name;
  access::Holder holder;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset, source, virtual folder or linked dataset.",
                      kPositional | kNeeded});
    self.holder.Fields(field);
  }
};

Error NoPolicy(const std::string& dataset) {
  return Refusal("not_found", fmt::format("They have no policy of their own on {}.", dataset),
                 fmt::format("`varve policies list {}` shows who has.", dataset));
}

struct SetRequest {
  PolicyRequest policy;
  access::Rules rules;

  void Fields(this auto& self, auto&& field) {
    self.policy.Fields(field);
    self.rules.Fields(field);
  }
};

Policies Set(const Context& context, const SetRequest& request) {
  const Subject subject = SubjectNamed(context, request.policy.name, true);
  SetPolicy(context.catalog(), subject.entry.id, IdOf(context.catalog(), request.policy.holder),
            Checked(request.rules, subject.columns, *context.session.runner), subject.columns);
  return PoliciesOf(context, subject);
}

struct RevealRequest {
  PolicyRequest policy;
  std::vector<std::string> columns;

  void Fields(this auto& self, auto&& field) {
    self.policy.Fields(field);
    field(self.columns, {"columns", "The columns to show.", kPositional | kNeeded | kCommas});
  }
};

Policies Reveal(const Context& context, const RevealRequest& request) {
  const Subject subject = SubjectNamed(context, request.policy.name, true);
  const Columns& columns = subject.columns;
  std::vector<std::string> names;
  names.reserve(request.columns.size());
  for (const std::string& label : request.columns)
    names.push_back(columns[RequireColumn(columns, label, "COLUMNS")].name);
  if (!access::RevealColumns(context.catalog(), subject.entry.id,
                             IdOf(context.catalog(), request.policy.holder), names)) {
    throw NoPolicy(subject.name());
  }
  return PoliciesOf(context, subject);
}

Policies Delete(const Context& context, const PolicyRequest& request) {
  const Subject subject = SubjectNamed(context, request.name);
  if (!access::RemovePolicy(context.catalog(), subject.entry.id,
                            IdOf(context.catalog(), request.holder))) {
    throw NoPolicy(subject.name());
  }
  return PoliciesOf(context, subject);
}

}  // namespace

std::vector<Operation> PolicyOperations() {
  constexpr Needs kRestricter = {Target::kDataset, Permission::kRestrict};
  return {
      Define({"policies.list", "policies list", "GET /datasets/{name}/policies",
              "List a dataset's data policies.", kRestricter, kForAnyKind},
             List),
      Define({"policies.set", "policies set", "PUT /datasets/{name}/policies",
              "Hide or mask columns and filter rows, for a user or a group.", kRestricter,
              kForAnyKind},
             Set),
      Define({"policies.reveal", "policies reveal", "POST /datasets/{name}/policies/reveal",
              "Show columns that were added after a policy was made.", kRestricter, kForAnyKind},
             Reveal),
      Define({"policies.delete", "policies delete", "DELETE /datasets/{name}/policies",
              "Lift a policy.", kRestricter, kForAnyKind},
             Delete),
  };
}

}  // namespace varve::operations
