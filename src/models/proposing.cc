#include "models/proposing.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/label.h"
#include "base/range.h"
#include "base/text.h"
#include "datasets/begin.h"
#include "datasets/question.h"
#include "datasets/structure/dependents.h"
#include "datasets/upkeep/trash.h"
#include "datasets/write/transaction.h"
#include "engine/sql_text.h"
#include "models/derived.h"
#include "models/protection.h"
#include "models/saving.h"
#include "models/statements.h"
#include "query/page.h"

namespace varve::models {
namespace {

using datasets::Approval;
using datasets::Proposal;
using datasets::Session;

// A derived dataset's first commit settles its proposal, so its definition is stored before that.
void Apply(const Session& session, const catalog::Entry& entry, const Stored& stored,
           int64_t number) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const Trial trial = Try(AsOwner(session), entry, stored.definition);
  catalog.Transact([&] {
    Adopt(catalog, entry, stored, trial);
    if (entry.IsDerived()) return;
    datasets::RefuseIfBroken(session, entry, FindBreakage(session, entry, std::nullopt));
    catalog::DecideProposal(catalog, {.subject_id = entry.id,
                                      .number = number,
                                      .state = catalog::ProposalState::kApproved,
                                      .decided_by = session.principal.name});
  });
  if (entry.IsDerived()) BuildFirst(session, Open(session.workspace, entry), stored, number);
}

Proposal Submit(const Session& session, catalog::Entry entry, const Definition& definition,
                const Trial& trial, datasets::ProposalContent content, bool at_once) {
  datasets::Workspace& workspace = session.workspace;
  const bool is_new = entry.state == catalog::State::kCreating;
  const Stored stored{entry.id, definition, session.principal.identity.user_id};
  content.definition = ToJson(stored);
  for (const auto& [name, read] : trial.bound.reads) content.inputs.push_back(read.entry.id);
  int64_t number = 0;
  workspace.catalog.Establish();
  workspace.catalog.Transact([&] {
    TakeName(session, entry);
    number = datasets::AddWaiting(session, entry, content);
  });
  entry.state = catalog::State::kLive;
  try {
    if (at_once) Apply(session, entry, stored, number);
  } catch (const std::exception&) {
    datasets::AfterLanding([&] {
      if (Open(workspace, entry).HasStructure()) return;
      if (is_new) return datasets::FinishPurge(workspace, entry);
      datasets::Withdraw(session, entry.name.ToString());
    });
    throw;
  }
  return datasets::ListProposals(session, entry.name.ToString()).front();
}

void CheckIsAggregate(const Session& session, const Metric& metric) {
  const engine::Select select(fmt::format("SELECT ({}\n) FROM {} WHERE false", metric.expression,
                                          engine::QuoteName(metric.dataset)));
  const query::BoundNames bound = session.workspace.resolvers->Bind(session.Asking(), select, {});
  const auto answer = session.runner->Run(select, bound.bindings, {}, session.watch);
  if (answer->columns().size() == 1 && query::FirstPage(*answer, 2, SIZE_MAX).rows.size() == 1)
    return;
  throw Refusal("bad_metric", fmt::format("{} is not one aggregate.", Shorten(metric.expression)),
                "Write one such as sum(amount), count(*) or sum(profit) / sum(amount).");
}

std::string OnlyTimeColumn(const Columns& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (column.type == Type::kDate || column.type == Type::kTimestamp) names.push_back(column.name);
  }
  return names.size() == 1 ? names.front() : "";
}

std::vector<std::string> InWords(const DatasetName& name, const Metric& metric) {
  std::vector<std::string> words = {
      fmt::format("Define the metric {} as {} over {}.", name, metric.expression, metric.dataset)};
  if (!metric.filter.empty())
    words.push_back(fmt::format("Count only rows where {}.", metric.filter));
  if (!metric.time.empty()) words.push_back(fmt::format("Date each row by {}.", metric.time));
  if (!metric.unit.empty()) words.push_back(fmt::format("Its unit is {}.", metric.unit));
  if (!metric.description.empty()) words.push_back("Describe it as: " + metric.description);
  return words;
}

catalog::Entry MetricEntry(const Session& session, const DatasetName& name,
                           const catalog::Entry& dataset) {
  catalog::Entry entry = datasets::EntryBeside(session, name, dataset);
  if (entry.state == catalog::State::kCreating) entry.kind = catalog::Kind::kMetric;
  RequireKind(entry, catalog::Kind::kMetric);
  if (entry.parent_id == dataset.id) return entry;
  throw Refusal("name_taken", fmt::format("{} is a metric of another dataset.", name),
                "Choose another name.");
}

}  // namespace

Proposal ProposeMetric(const Session& session, const DatasetName& name, Metric metric,
                       Approval approval) {
  catalog::Catalog& catalog = session.workspace.catalog;
  if (!metric.unit.empty()) CheckLabel("A unit", metric.unit);
  CheckDescription("A description", metric.description);
  const datasets::Dataset dataset = OpenStructured(session.workspace, metric.dataset);
  const catalog::Entry entry = MetricEntry(session, name, dataset.entry);
  if (metric.time.empty()) metric.time = OnlyTimeColumn(dataset.structure().columns);
  Trial trial;
  try {
    SqlOf(name.ToString(), metric, {});  // Each part must parse by itself.
    CheckIsAggregate(session, metric);
    trial = Try(session, entry, {.metric = metric});
  } catch (const Error& error) {
    throw WithoutPlace(error);
  }
  datasets::ProposalContent content{.words = {InWords(name, metric)}};
  if (const auto earlier = FindDefinition(catalog, entry.id)) {
    content.words.warnings.push_back(fmt::format("It replaces {}, for past versions too.",
                                                 earlier->definition.metric->expression));
  }
  return Submit(session, entry, {.metric = metric}, trial, std::move(content),
                approval == Approval::kAtOnce && ApprovesOwn(session, dataset));
}

Proposal Derive(const Session& session, const DatasetName& name, const std::string& collection,
                const Derivation& derivation, Approval approval) {
  CheckRowLimit(derivation.row_limit);
  const datasets::Question question(derivation.sql, derivation.engine);
  if (std::ranges::contains(question.tables(), name.ToString())) {
    throw Refusal("cycle", fmt::format("{} would be built on itself.", name),
                  "Derive it under another name.");
  }
  catalog::Entry entry = datasets::EntryToWrite(session, name, collection);
  if (entry.state == catalog::State::kCreating) entry.dataset_kind = catalog::DatasetKind::kDerived;
  const datasets::Dataset dataset = entry.state == catalog::State::kLive
                                        ? Open(session.workspace, entry)
                                        : datasets::Dataset{entry};
  // One that was recovered from storage has rows, and has lost its query.
  if (!entry.IsDerived() ||
      (dataset.HasStructure() && FindDefinition(session.workspace.catalog, entry.id))) {
    throw Refusal(
        "name_taken",
        fmt::format("There is already a {} called {}, and a derived dataset's query is fixed.",
                    NounFor(entry), name),
        "Choose another name, or trash and purge that one.");
  }
  const Trial trial = Try(session, entry, {.derivation = derivation});
  for (const auto& [input, read] : trial.bound.reads)
    access::RequireWhole(session.principal, read.entry, "derive a dataset from it");
  datasets::ProposalContent content{
      .structure =
          datasets::Validated({.columns = TableColumns(trial.columns), .keep_extra = false})};
  content.words.changes = {
      fmt::format("Derive {}{} from: {}", name, question.is_for_trino() ? " on Trino" : "",
                  derivation.sql),
      fmt::format("Its columns are {}.", ListSome(NamesOf(content.structure.columns), 30))};
  if (!question.is_repeatable() || !trial.bound.is_repeatable) {
    content.words.warnings.emplace_back(
        "It uses the time or randomness, and is rebuilt only when an input changes or on request.");
  }
  return Submit(session, entry, {.derivation = derivation}, trial, std::move(content),
                approval == Approval::kAtOnce && ApprovesOwn(session, dataset));
}

Proposal Approve(const Session& session, const catalog::Entry& entry,
                 std::optional<int64_t> expected) {
  const auto [number, content] = datasets::RequireWaiting(session, entry, expected);
  Apply(session, entry,
        FromJson<Stored>(content.definition, "A stored proposal", UnknownFields::kIgnore), number);
  return datasets::ListProposals(session, entry.name.ToString()).front();
}

void CheckRowLimit(int64_t row_limit) { CheckRange("--row-limit", row_limit, 1, INT64_MAX); }

}  // namespace varve::models
