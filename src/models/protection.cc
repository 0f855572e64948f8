#include "models/protection.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/dataset.h"
#include "datasets/question.h"
#include "models/derived.h"
#include "models/statements.h"
#include "trino/cluster.h"

namespace varve::models {
namespace {

using datasets::Session;

// Nothing if it works.
std::optional<std::string> WhyBroken(const Session& session, const catalog::Entry& entry,
                                     const std::optional<query::Supposition>& supposing) {
  const std::optional<Stored> stored = FindDefinition(session.workspace.catalog, entry.id);
  if (!stored) return std::nullopt;
  try {
    const Trial trial = Try(AsOwner(session), entry, stored->definition, supposing);
    if (entry.IsDerived()) PositionsInAnswer(Open(session.workspace, entry), trial.columns);
    return std::nullopt;
  } catch (const Error& error) {
    if (trino::IsUnavailable(error)) {
      throw Refusal(error.code,
                    "A dataset that is derived on Trino could not be checked. " + error.message,
                    error.hint);
    }
    if (error.blame == Blame::kMachine || IsPassing(error)) throw;
    return Split(WithoutPlace(error).message, '\n').front();
  }
}

std::set<std::string> WordsIn(std::string_view sql) {
  std::string text = Lower(sql);
  std::ranges::replace_if(
      text, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_'; },
      ' ');
  const std::vector<std::string> words = Split(text, ' ');
  return {words.begin(), words.end()};
}

}  // namespace

Session AsOwner(const Session& session) {
  return {session.workspace, access::FolderOwner(), {}, session.runner, session.watch};
}

Trial Try(const Session& session, const catalog::Entry& entry, const Definition& definition,
          const std::optional<query::Supposition>& supposing) {
  const std::string name = entry.name.ToString();
  const bool is_dated = definition.metric && !definition.metric->time.empty();
  const std::string sql = is_dated ? SqlOf(name, *definition.metric, {.grain = Grain::kQuarter})
                                   : SqlOf(session.workspace.catalog, name, definition);
  const datasets::Question question(sql, EngineOf(definition));
  const query::Scope scope{.at = definition.view ? definition.view->pins
                                                 : std::map<std::string, std::string>()};
  Trial trial{question.Bind(session.workspace,
                            {session.principal, session.runner, session.watch, false, supposing},
                            scope)};
  trial.columns = question.Describe(session, trial.bound);
  return trial;
}

std::vector<datasets::Breakage> FindBreakage(const Session& session, const catalog::Entry& entry,
                                             const std::optional<query::Supposition>& supposing) {
  // Each records all that it reads through views, so the direct dependents are all that matter.
  std::vector<datasets::Breakage> broken;
  for (const catalog::Dependent& dependent : DependentsOf(session.workspace.catalog, entry.id)) {
    const std::optional<std::string> why = WhyBroken(session, dependent.entry, supposing);
    if (!why || (supposing && WhyBroken(session, dependent.entry, std::nullopt))) continue;
    broken.push_back({dependent.entry, *why});
  }
  return broken;
}

void Adopt(catalog::Catalog& catalog, const catalog::Entry& entry, Stored stored,
           const Trial& trial) {
  if (!stored.definition.metric && !stored.definition.link) stored.columns = trial.columns;
  const Definition& definition = stored.definition;
  const std::set<std::string> words =
      WordsIn(SqlOf(catalog, entry.name.ToString(), definition) + trial.bound.definitions +
              (definition.metric ? " " + definition.metric->time : ""));
  std::vector<catalog::Need> needs;
  for (const auto& [name, read] : trial.bound.reads) {
    needs.push_back({read.entry.id, ""});
    if (read.pinned || (definition.view && !definition.view->pins.empty())) {
      needs.push_back(catalog::NeedOfVersion(read.entry.id, read.reading.version));
    }
    for (const std::string& column : read.columns) {
      if (words.contains(Lower(Split(column, '.').back())))
        needs.push_back({read.entry.id, column});
    }
  }
  for (const auto& [id, passed] : trial.bound.passed) needs.push_back({id, ""});
  if (const std::optional<Link>& link = definition.link) {
    for (const std::string& end : {link->from, link->to})
      needs.push_back({catalog::RequireLive(catalog, end).id, ""});
  }
  if (std::ranges::contains(needs, entry.id, &catalog::Need::id) ||
      catalog::Reaches(catalog, needs, entry.id)) {
    throw Refusal("cycle", fmt::format("{} would be built on itself.", entry.name),
                  "Leave out whatever reads it.");
  }
  catalog::AddNeeds(catalog, entry.id, needs);
  catalog::SetNeeds(catalog, entry.id, needs);
  StoreDefinition(catalog, stored);
}

void CheckStillWorks(const Session& session, const catalog::Entry& entry) {
  if (!catalog::TrashedNeedsOf(session.workspace.catalog, entry.id).empty()) return;
  if (!WhyBroken(session, entry, std::nullopt)) return;
  throw Refusal("change_refused",
                fmt::format("{} no longer fits what it was built on.", entry.name),
                fmt::format("Purge it with `varve purge {}`, and define it again.", entry.name));
}

}  // namespace varve::models
