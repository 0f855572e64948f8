#include "models/saving.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/begin.h"
#include "datasets/structure/dependents.h"
#include "datasets/structure/try_key.h"
#include "models/protection.h"
#include "models/statements.h"

namespace varve::models {
namespace {

using access::Permission;
using datasets::Session;

// What is built on it now reads through it to other things, so their needs are recorded again.
void CarryToDependents(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  std::vector<datasets::Breakage> broken = FindBreakage(session, entry, std::nullopt);
  const Session owner = AsOwner(session);
  const std::vector<catalog::Dependent> dependents = DependentsOf(catalog, entry.id);
  for (const catalog::Dependent& dependent : dependents) {
    const std::optional<Stored> stored = FindDefinition(catalog, dependent.entry.id);
    if (stored && stored->definition.view && !stored->definition.view->pins.empty()) {
      broken.push_back({dependent.entry, "It is pinned, and must never move."});
    }
  }
  datasets::RefuseIfBroken(session, entry, broken);
  for (const catalog::Dependent& dependent : dependents) {
    if (const auto stored = FindDefinition(catalog, dependent.entry.id)) {
      Adopt(catalog, dependent.entry, *stored, Try(owner, dependent.entry, stored->definition));
    }
  }
}

void Save(const Session& session, const catalog::Entry& entry, const Definition& definition) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const Trial trial = Try(session, entry, definition);
  catalog.Establish();
  catalog.Transact([&] {
    TakeName(session, entry);
    Adopt(catalog, entry, {entry.id, definition}, trial);
    CarryToDependents(session, entry);
  });
}

datasets::Dataset OpenWhole(const Session& session, const std::string& name,
                            std::string_view task) {
  const catalog::Entry entry =
      access::RequireLive(session.workspace.catalog, session.principal, name, Permission::kRead);
  RequireKind(entry, catalog::Kind::kDataset);
  access::RequireWhole(session.principal, entry, task);
  return OpenStructured(session.workspace, name);
}

void Respell(std::vector<std::string>& labels, const datasets::Dataset& dataset,
             std::string_view flag) {
  const Columns& columns = dataset.structure().columns;
  for (std::string& label : labels) label = columns[RequireColumn(columns, label, flag)].name;
}

}  // namespace

catalog::Entry EntryToDefine(const Session& session, const DatasetName& name,
                             const std::string& collection, catalog::Kind kind) {
  catalog::Entry entry = datasets::EntryToWrite(session, name, collection);
  if (entry.state == catalog::State::kCreating) entry.kind = kind;
  RequireKind(entry, kind);
  return entry;
}

void TakeName(const Session& session, const catalog::Entry& entry) {
  if (entry.state != catalog::State::kCreating) return;
  datasets::Register(session, entry);
  if (catalog::Activate(session.workspace.catalog, entry)) return;
  throw Refusal("name_taken", fmt::format("The name {} has just been taken.", entry.name),
                "Choose another.");
}

void SaveView(const Session& session, const catalog::Entry& entry, const std::string& sql,
              const Pinning& pinning) {
  View view{sql};
  if (pinning.pin || pinning.as_of || !pinning.at.empty()) {
    if (pinning.as_of > session.workspace.clock()) {
      throw Refusal("bad_time", "A view cannot be pinned to a moment that has not come.",
                    "Give an earlier one, or --pin.");
    }
    const engine::Select select(sql);
    const auto bind = [&](const query::Scope& scope) {
      return session.workspace.resolvers->Bind(session.Asking(), select, scope);
    };
    query::Scope scope{.at = pinning.at};
    query::BoundNames bound = bind(scope);
    if (!select.is_repeatable() || !bound.is_repeatable) {
      throw Refusal("sql_not_allowed",
                    "A pinned view never moves, so it cannot use the time or randomness.",
                    "Write the value out.");
    }
    if (pinning.as_of) {
      for (const auto& [name, read] : bound.reads) {
        if (!read.pinned) scope.at.try_emplace(name, pinning.as_of->ToString());
      }
      bound = bind(scope);
    }
    for (const auto& [name, read] : bound.reads) {
      if (read.pinned) continue;
      view.pins[name] = read.committed_at.ToString();
      view.versions[name] = read.reading.version;
    }
  }
  Save(session, entry, {.view = std::move(view)});
}

void SaveEntity(const Session& session, const catalog::Entry& entry, Entity entity) {
  const datasets::Dataset dataset = OpenWhole(session, entity.dataset, "make an entity of it");
  const datasets::Structure& structure = dataset.structure();
  if (entity.key.empty()) entity.key = structure.key;
  if (entity.key.empty()) {
    throw Refusal("key_needed",
                  fmt::format("An entity needs a primary key, and {} has none.", entity.dataset),
                  fmt::format("Give --key. `varve try-key {}` suggests one.", entity.dataset));
  }
  Respell(entity.key, dataset, "--key");
  if (entity.key != structure.key) {
    const datasets::KeyTrial trial = TryKey(session.workspace, dataset, entity.key);
    if (trial.holds != true) {
      throw Refusal(
          "bad_key",
          fmt::format(
              "{} does not tell the rows of {} apart: it is blank in {} and repeated in {}.",
              Join(entity.key), entity.dataset, Grouped(trial.blank), Grouped(trial.repeated)),
          fmt::format("`varve try-key {}` suggests one.", entity.dataset));
    }
  }
  std::vector<std::string> display = {entity.display.empty() ? entity.key.front() : entity.display};
  Respell(display, dataset, "--display");
  entity.display = display.front();
  if (entity.properties.empty()) entity.properties = NamesOf(structure.columns);
  Respell(entity.properties, dataset, "--properties");
  std::set<std::string> given(entity.key.begin(), entity.key.end());
  given.insert(entity.display);
  std::erase_if(entity.properties,
                [&](const std::string& name) { return !given.insert(name).second; });
  Save(session, entry, {.entity = std::move(entity)});
}

void SaveLink(const Session& session, const catalog::Entry& entry, Link link) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const auto settle = [&](const std::string& end, std::vector<std::string>& columns,
                          std::string_view flag) {
    access::RequireLive(catalog, session.principal, end, Permission::kRead);
    const Entity entity = EntityNamed(catalog, end);
    if (columns.empty()) columns = entity.key;
    Respell(columns,
            OpenWhole(session, link.through.empty() ? entity.dataset : link.through, "link it"),
            flag);
    return entity.key.size();
  };
  const size_t from_key = settle(link.from, link.from_columns, "--from-columns");
  const size_t to_key = settle(link.to, link.to_columns, "--to-columns");
  const bool pair_up = link.through.empty() ? link.from_columns.size() == link.to_columns.size()
                                            : link.from_columns.size() == from_key &&
                                                  link.to_columns.size() == to_key;
  if (!pair_up) {
    throw UsageError("The link's columns do not pair up.",
                     link.through.empty()
                         ? "Give as many --from-columns as --to-columns."
                         : "Give one column for each column of each entity's key.");
  }
  Save(session, entry, {.link = std::move(link)});
}

}  // namespace varve::models
