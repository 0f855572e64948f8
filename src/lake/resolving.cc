#include "lake/resolving.h"

#include <fmt/format.h>

#include "base/checksum.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "engine/sql_text.h"
#include "lake/copies.h"
#include "lake/objects/data_object.h"
#include "lake/selecting.h"
#include "query/binder.h"

namespace varve::lake {
namespace {

using engine::QuoteName;

Session SessionOf(datasets::Workspace& workspace, const query::Asking& asking) {
  return {workspace, asking.asker, {}, asking.runner, asking.watch};
}

query::Read ReadOf(Lens& lens, const Selection& selection) {
  const Instant now = lens.session().workspace.clock();
  query::Read read{
      selection.entry, now, {.structure_version = {1}, .as_of = now, .age_seconds = 0}};
  std::set<std::string> sources;
  if (selection.resource) sources.insert(selection.resource->source_id);
  for (const Resource& piece : selection.pieces) sources.insert(piece.source_id);
  for (const std::string& id : sources) read.reading.version.value += lens.SourceOf(id).revision;
  if (!IsFolder(selection.entry))
    read.reading.structure_version = {LinkingOf(lens.catalog(), selection.entry).schema_version};
  if (const std::vector<std::string> misfits = MisfitsOf(lens, selection); !misfits.empty())
    read.reading.failure =
        "without " + ListSome(misfits, 3) + ", which the last scan did not take in";
  return read;
}

std::string FingerprintOf(const Selection& selection) {
  std::string state = ToJson(selection.columns).Dump() + ToJson(selection.renames).Dump();
  for (const Resource& piece : selection.pieces) state += piece.source_id + piece.path + '\0';
  return Checksum(state);
}

engine::Binding ResolveSelection(datasets::Workspace& workspace, query::Binder& binder,
                                 const query::Mention& mention) {
  const std::string& name = mention.entry.name.ToString();
  if (binder.IsPinned(name)) {
    throw Refusal("no_history", fmt::format("{} is read where it is, and has no past.", name),
                  "Load it into a dataset, which keeps versions.");
  }
  const Session session = SessionOf(workspace, binder.asking());
  Lens lens(session);
  const Selection selection = SelectAt(lens, mention.entry, binder.path(), false);
  RequireRecords(selection);
  engine::Binding stored{.columns = selection.columns, .restriction = selection.restriction};
  if (binder.asking().rebuilds) stored.parquet_paths = CopiesOf(lens, selection);
  binder.Note(ReadOf(lens, selection), ToJson(stored).Dump());
  binder.NoteDefinition(FingerprintOf(selection));
  if (selection.renames.empty()) return stored;
  std::vector<std::string> shown;
  for (const Column& column : selection.columns) {
    if (selection.Hides(column.name)) continue;
    shown.push_back(fmt::format("t.{} AS {}", QuoteName(column.name),
                                QuoteName(selection.Reported(column.name))));
  }
  return {.sql = fmt::format("SELECT {} FROM t", Join(shown)),
          .tables = {{"t", binder.Add(std::move(stored))}}};
}

engine::Binding ResolveObject(datasets::Workspace& workspace, query::Binder& binder,
                              const query::Mention& mention) {
  return binder.Define(mention.entry, SqlOf(SessionOf(workspace, binder.asking()),
                                            OpenDataObject(workspace.catalog, mention.entry)));
}

void AddBrokenObjects(catalog::Catalog& catalog, const query::Supposition& supposing,
                      std::vector<datasets::Breakage>& broken) {
  for (const catalog::Dependent& dependent : DependentsOf(catalog, supposing.dataset_id)) {
    if (dependent.entry.kind != catalog::Kind::kDataObject) continue;
    for (const std::string& name : dependent.columns) {
      const auto is_it = [&](const Json& column) { return column["name"].text() == name; };
      if (std::ranges::none_of(supposing.structure["columns"].items(), is_it))
        broken.push_back({dependent.entry, "it joins on " + name});
    }
  }
}

}  // namespace

void RegisterKinds(datasets::Workspace& workspace, query::Resolvers& resolvers) {
  using enum catalog::Kind;
  for (const catalog::Kind kind : {kSource, kVirtualFolder, kLinked})
    resolvers.Register(kind, std::bind_front(ResolveSelection, std::ref(workspace)));
  resolvers.Register(kDataObject, std::bind_front(ResolveObject, std::ref(workspace)));
  workspace.find_breakage = [of_models = workspace.find_breakage](
                                const Session& session, const catalog::Entry& entry,
                                const std::optional<query::Supposition>& supposing) {
    std::vector<datasets::Breakage> broken = of_models(session, entry, supposing);
    if (supposing) AddBrokenObjects(session.workspace.catalog, *supposing, broken);
    return broken;
  };
}

}  // namespace varve::lake
