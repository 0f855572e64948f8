#include "models/derived.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/checksum.h"
#include "base/text.h"
#include "datasets/history/catch_up.h"
#include "datasets/question.h"
#include "datasets/write/writer.h"
#include "models/protection.h"
#include "trino/cluster.h"

namespace varve::models {
namespace {

using datasets::Dataset;
using datasets::Outcome;
using datasets::Session;

// Whoever can read a derived dataset reads its inputs through it, so it is built only from what
// its author still reads whole.
Session AuthorsSession(const Session& asking, const Stored& stored) {
  Session session = AsOwner(asking);
  if (!stored.author_id.empty()) {
    session.principal =
        access::PrincipalOf(asking.workspace.catalog, {access::Means::kPersonal, stored.author_id});
  }
  return session;
}

struct Inputs {
  query::BoundNames bound;
  datasets::Build build;
  bool any_behind = false;
  bool any_refreshes = false;  // Reading one may first change it.
};

Inputs BindInputs(const Session& session, const Stored& stored, bool rebuilds) {
  const Derivation& derivation = *stored.definition.derivation;
  Inputs inputs{datasets::Question(derivation.sql, derivation.engine)
                    .Bind(session.workspace,
                          {session.principal, session.runner, session.watch, rebuilds}, {})};
  std::string state = inputs.bound.definitions;
  for (const auto& [name, read] : inputs.bound.reads) {
    access::RequireWhole(session.principal, read.entry, "derive a dataset from it");
    inputs.build.inputs.push_back(
        {read.entry.id, read.entry.name.ToString(), read.reading.version});
    inputs.any_behind |= read.reading.behind;
    inputs.any_refreshes |= read.reading.live || read.entry.IsDerived();
    state += fmt::format("{}@{}.{};", read.entry.id, read.reading.version,
                         read.reading.structure_version);
    if (read.entry.generation > 0) state += fmt::format("erased {};", read.entry.generation);
  }
  inputs.build.fingerprint = Checksum(state);
  return inputs;
}

formats::BlockStream BlocksOf(engine::Answer& answer, const Columns& columns,
                              const std::vector<size_t>& positions, int64_t row_limit) {
  return [&, row_limit, rows = int64_t{0}] mutable -> Task<formats::Block> {
    const Batch batch = answer.Next();
    if (!batch) return nullptr;
    std::vector<Array> arrays;
    arrays.reserve(positions.size());
    for (const size_t position : positions)
      arrays.push_back(batch->column(static_cast<int>(position)));
    formats::Block block{MakeBatch(columns, std::move(arrays), batch->num_rows())};
    for (int64_t row = 0; row < batch->num_rows(); ++row) block.lines.push_back(++rows);
    if (rows > row_limit) {
      throw Refusal(
          "too_many_rows",
          fmt::format("Its query gives more than its limit of {}.", Counted(row_limit, "row")),
          "Raise that with --row-limit, or narrow the query.");
    }
    return [block = std::move(block)] { return block; };
  };
}

// `session` is the asker's, who is recorded as having caused the build.
std::optional<Outcome> Build(const Session& session, const Dataset& dataset, const Stored& stored,
                             const Inputs& inputs, int64_t proposal) {
  const Derivation& derivation = *stored.definition.derivation;
  const auto answer =
      datasets::Question(derivation.sql, derivation.engine).Run(session, inputs.bound);
  const Columns offered = TableColumns(answer->columns());
  const std::vector<size_t> positions = PositionsInAnswer(dataset, answer->columns());
  datasets::Structure structure{.mode = datasets::Mode::kReplace, .keep_extra = false};
  for (const size_t position : positions) structure.columns.push_back(offered[position]);
  datasets::Write write{.action = datasets::Action::kDerive,
                        .failure = dataset.name() + " was not built",
                        .layout = Restructured(dataset.layout, Validated(structure)),
                        .changeset = {.mode = "replace", .inputs = inputs.build.inputs},
                        .build = inputs.build,
                        .proposal = proposal};
  datasets::Transaction transaction(session, dataset);
  datasets::Writer writer(transaction, std::move(write));
  writer.Stage(BlocksOf(*answer, structure.columns, positions, derivation.row_limit));
  return writer.Finish({.mode = datasets::Mode::kReplace});
}

void StoreFailure(catalog::Catalog& catalog, const std::string& id, const std::string& fingerprint,
                  const std::string& reason) {
  catalog.Run(
      "UPDATE definitions SET failed_on = $2, failure = $3 WHERE id = $1 AND (failed_on <> $2 OR "
      "failure <> $3)",
      {id, fingerprint, reason});
}

bool IsSettled(const Session& session, const catalog::Entry& entry,
               const std::string& fingerprint) {
  const std::optional<datasets::Build> build =
      CatchUp(session.workspace, entry).record.standing.build;
  return (build && build->fingerprint == fingerprint) ||
         RequireDefinition(session.workspace.catalog, entry).failed_on == fingerprint;
}

std::optional<Outcome> BuildInTurn(const Session& session, const catalog::Entry& entry,
                                   const Stored& stored, bool always) {
  datasets::Workspace& workspace = session.workspace;
  std::string fingerprint = "unbound";
  try {
    const Session author = AuthorsSession(session, stored);
    if (!always) {
      // Unless an input must be brought up to date first, this is told without reading a source.
      Inputs known = BindInputs(author, stored, false);
      if (known.any_refreshes) known = BindInputs(author, stored, true);
      if (IsSettled(session, entry, known.build.fingerprint)) return std::nullopt;
    }
    // Inputs are locked only after what is built on them, so no two builds wait for each other.
    const auto turn = workspace.catalog.TakeLock("build-" + entry.id);
    const Inputs inputs = BindInputs(author, stored, true);
    fingerprint = inputs.build.fingerprint;
    if (!always && IsSettled(session, entry, fingerprint)) return std::nullopt;
    Outcome outcome = UntilLanded(workspace, [&] {
      return Build(session, Open(workspace, entry.name.ToString()), stored, inputs, 0);
    });
    datasets::AfterLanding([&] { StoreFailure(workspace.catalog, entry.id, "", ""); });
    return outcome;
  } catch (const Error& error) {
    if (!always && trino::IsUnavailable(error)) {
      // With no fingerprint, it is tried again on the same inputs.
      StoreFailure(workspace.catalog, entry.id, "", error.message);
      return std::nullopt;
    }
    if (error.blame == Blame::kMachine || IsPassing(error)) throw;
    const bool is_authors = fingerprint == "unbound" && error.code != "expired_version" &&
                            !error.code.starts_with("source_") && error.code != "bad_rows" &&
                            error.code != "no_records";
    const Error failure = Refusal(
        "build_failed",
        is_authors ? "Its author no longer reads all that it is built from." : error.message,
        is_authors ? "Give them that back, or derive it again as someone who does." : error.hint);
    StoreFailure(workspace.catalog, entry.id, fingerprint, failure.message);
    if (always) throw Error(failure);
    return std::nullopt;
  }
}

}  // namespace

void Refresh(const Session& session, const catalog::Entry& entry) {
  if (!entry.IsDerived()) {
    if (session.workspace.sync_if_live) session.workspace.sync_if_live(session, entry);
    return;
  }
  const std::optional<Stored> stored = FindDefinition(session.workspace.catalog, entry.id);
  if (stored && CatchUp(session.workspace, entry).record.standing.build)
    BuildInTurn(session, entry, *stored, false);
}

Outcome Rebuild(const Session& session, const catalog::Entry& entry) {
  RequireStructure(Open(session.workspace, entry));
  return BuildInTurn(session, entry, RequireDefinition(session.workspace.catalog, entry), true)
      .value();
}

Outcome BuildFirst(const Session& session, const Dataset& dataset, const Stored& stored,
                   int64_t proposal) {
  const Inputs inputs = BindInputs(AuthorsSession(session, stored), stored, true);
  if (std::optional<Outcome> outcome = Build(session, dataset, stored, inputs, proposal))
    return std::move(*outcome);
  throw Refusal("conflict", fmt::format("{} changed while it was being built.", dataset.name()),
                "Look at it, and try again.");
}

void AddBuild(const Session& session, const catalog::Entry& entry,
              const datasets::Standing& standing, bool is_latest, query::Reading& reading) {
  if (!standing.build) return;
  catalog::Catalog& catalog = session.workspace.catalog;
  bool reads_inputs = true;
  for (const datasets::InputVersion& input : standing.build->inputs) {
    const auto read = catalog::FindById(catalog, input.id);
    const bool is_seen = read && access::ReadsWhole(session.principal, *read);
    if (is_seen) reading.built_from[input.name] = input.version;
    reads_inputs &= is_seen;
  }
  if (!is_latest) return;
  const std::optional<Stored> found = FindDefinition(catalog, entry.id);
  if (!found) {
    reading.behind = true;
    reading.failure = "Its query was lost with the catalog. `varve derive` gives it one again.";
    return;
  }
  const Stored& stored = *found;
  try {
    const Inputs inputs = BindInputs(AuthorsSession(session, stored), stored, false);
    reading.behind = inputs.any_behind || inputs.build.fingerprint != standing.build->fingerprint;
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    reading.behind = true;
  }
  // The reason may quote an input's values.
  if (reading.behind && !stored.failure.empty())
    reading.failure = reads_inputs ? stored.failure : "Its last build failed.";
}

Columns TableColumns(const Columns& answer) {
  UniqueNames names;
  names.Claim(kExtraColumn);
  Columns columns;
  for (const Column& column : answer) {
    const std::string plain = ColumnNameFor(column.name);
    Column& named = columns.emplace_back(
        Column{.name = names.Claim(plain.empty() ? "column_" : plain), .type = column.type});
    if (named.name != column.name) named.alias = column.name;
  }
  return columns;
}

std::vector<size_t> PositionsInAnswer(const Dataset& dataset, const Columns& answer) {
  const Columns offered = TableColumns(answer);
  const std::vector<std::string> names =
      NamesOf(dataset.HasStructure() ? dataset.structure().columns : offered);
  for (const std::string& name : names) {
    if (datasets::Named(offered, name) != nullptr) continue;
    throw Refusal("change_refused", fmt::format("Its query no longer gives the column {}.", name),
                  "Trash it, and derive it again.");
  }
  return datasets::PositionsOf(offered, names);
}

bool IsPassing(const Error& error) {
  return error.code == "cancelled" || error.code == "overloaded" || error.code == "busy" ||
         trino::IsUnavailable(error);
}

}  // namespace varve::models
