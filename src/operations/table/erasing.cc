// The operation that erases rows from every version.
#include <fmt/format.h>

#include "base/text.h"
#include "datasets/erase/erase.h"
#include "models/derived.h"
#include "operations/define.h"
#include "sync/erased_letters.h"

namespace varve::operations {
namespace {

struct EraseRequest {
  std::string name;
  std::string where;
  std::vector<std::string> parameters;
  bool dry_run = false;
  bool yes = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.where,
          {"where", "An SQL condition on the rows to erase.", kNeeded | kPrivate, "CONDITION"});
    field(self.parameters,
          {"param", "A value for $NAME in that condition.", kPrivate, "NAME=VALUE"});
    field(self.dry_run, {"dry_run", "Count the rows, and erase nothing."});
    field(self.yes, {"yes", "Confirm it."});
  }
};

datasets::Erased Erase(const Context& context, const EraseRequest& request) {
  const catalog::Entry entry =
      access::RequireLive(context.catalog(), context.asker(), request.name, Permission::kOwn);
  // Or else its next build could bring rows back from a version that has since lost them.
  if (entry.IsDerived()) models::Refresh(context.session, entry);
  query::Statement statement;
  statement.sql = request.where;
  statement.parameters = request.parameters;
  const datasets::Condition condition{request.where, statement.Parameters()};
  datasets::Erased erased = datasets::Erase(
      context.session, request.name, condition, datasets::DryRun{request.dry_run || !request.yes},
      std::bind_front(sync::EraseLetters, std::ref(context.catalog())));
  if (request.dry_run || request.yes) return erased;
  throw Refusal(
      "confirmation_needed",
      fmt::format("This erases {} from {} of {}, with its exports and failed loads, and "
                  "cannot be undone.",
                  Counted(erased.rows, "row"), Counted(erased.versions, "version"), request.name),
      "Confirm it with --yes.")
      .CuredBy({"--yes"});
}

}  // namespace

// It is no job, since a job's request is stored. It reaches into what other people have asked and
// sent, so owning the dataset is not enough.
std::vector<Operation> ErasingOperations() {
  return {Define({"datasets.erase",
                  "erase",
                  "POST /datasets/{name}/erasures",
                  "Remove rows from every version, for good.",
                  {Target::kWorkspace, Permission::kOwn},
                  kForPeople},
                 Erase)};
}

}  // namespace varve::operations
