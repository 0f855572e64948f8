#include "models/resolving.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/text.h"
#include "datasets/history/versions.h"
#include "datasets/resolver.h"
#include "datasets/seen.h"
#include "datasets/structure/relationships.h"
#include "engine/sql_text.h"
#include "models/derived.h"
#include "models/protection.h"
#include "models/statements.h"
#include "query/binder.h"

namespace varve::models {
namespace {

using datasets::Dataset;
using datasets::Pick;
using datasets::Relationship;
using datasets::Session;
using datasets::Structure;
using engine::QuoteName;

constexpr size_t kMostSteps = 8;

// A dataset as the statement reads it.
struct Opened {
  Dataset dataset;
  datasets::Layout seen;
  bool has_plain_key = false;
  engine::Binding binding;
};

// A relationship is usually declared after the first load, and holds of that version too.
void AddLaterRelationships(const Structure& today, Structure& then) {
  const std::vector<Relationship> own = then.relationships;
  const auto has_column = [&](const std::string& name) {
    return datasets::Named(then.columns, name) != nullptr;
  };
  for (const Relationship& later : today.relationships) {
    if (std::ranges::contains(own, later.to, &Relationship::to) ||
        !std::ranges::all_of(later.columns, has_column))
      continue;
    then.relationships.push_back(later);
  }
}

Opened OpenForStatement(const Session& session, query::Binder& binder, const catalog::Entry& entry,
                        const std::optional<std::string>& at, bool may_follow,
                        std::span<const engine::Lookup> lookups = {}) {
  const query::Asking& asking = binder.asking();
  if (!at && asking.rebuilds) Refresh(session, entry);
  Dataset dataset = OpenVersion(session.workspace, entry, at);
  query::Read read{entry, dataset.record.committed_at,
                   at ? ReadingOf(dataset.standing(), session.workspace.clock())
                      : LatestReading(session, entry, dataset.standing()),
                   NamesOf(dataset.structure().columns)};
  if (entry.IsDerived() && dataset.HasStructure())
    AddBuild(session, entry, dataset.standing(), !at, read.reading);
  std::string state_key = StateKey(session, entry, dataset.snapshot.version);
  std::optional<Structure> supposed;
  if (asking.supposing && asking.supposing->dataset_id == entry.id) {
    supposed = FromJson<Structure>(asking.supposing->structure, "A structure");
  }
  // No change reaches the columns of what is pinned to the past.
  if (supposed && !binder.IsPinned(entry.name.ToString())) {
    dataset.layout.structure = *supposed;
    dataset.snapshot.files.clear();
  } else if (at && may_follow) {
    const Structure today = supposed ? *supposed : Open(session.workspace, entry).structure();
    AddLaterRelationships(today, dataset.layout.structure);
    state_key += ToJson(dataset.structure().relationships).Dump();
  }
  const datasets::Seen seen(session, dataset);
  // A mask changes what equals a value, and a followed relationship is counted over all rows.
  if (seen.is_whole() && !may_follow) DropFilesWithout(lookups, dataset);
  const std::vector<std::string>& key = dataset.structure().key;
  Opened opened{
      .seen = seen.layout(),
      .has_plain_key =
          !key.empty() &&
          std::ranges::all_of(key, [&](const auto& name) { return seen.ShowsPlainly(name); }),
      .binding = BindingFor(session, dataset)};
  binder.Note(std::move(read), state_key);
  opened.dataset = std::move(dataset);
  return opened;
}

// Joins to a dataset those that the statement's dotted names reach from it. Each join is to a whole
// key, so it neither multiplies nor drops a row.
class Follower {
 public:
  Follower(const Session& session, query::Binder& binder, std::span<const std::string> dotted_names)
      : session_(session), binder_(binder), dotted_names_(dotted_names) {}

  engine::Binding Follow(Opened root) {
    Extend(root, "", "t", 0);
    if (joins_.empty()) return std::move(root.binding);
    const auto& restriction = root.binding.restriction;
    if (datasets::Named(root.binding.columns, kExtraColumn) != nullptr &&
        !(restriction && std::ranges::contains(restriction->hidden, kExtraColumn))) {
      selected_ += ", t._extra";
      joined_.aside.emplace_back(kExtraColumn);
    }
    joined_.tables["t"] = binder_.Add(std::move(root.binding));
    joined_.sql = fmt::format("SELECT t.*{} FROM t{}", selected_, joins_);
    const std::string table = binder_.Add(joined_);
    for (query::Followed& followed : followed_) {
      followed.dataset = root.dataset.name();
      followed.table = table;
      binder_.Note(std::move(followed));
    }
    return std::move(joined_);
  }

 private:
  // A step is called by its target's name, or by its column's where that would be ambiguous.
  void Extend(const Opened& from, const std::string& path, const std::string& alias, size_t steps) {
    if (steps == kMostSteps) return;
    const std::vector<Relationship>& relationships = from.seen.structure.relationships;
    for (const Relationship& relationship : relationships) {
      std::set<std::string> step_names = {relationship.columns.front()};
      if (std::ranges::count(relationships, relationship.to, &Relationship::to) == 1)
        step_names.insert(relationship.to);
      for (const std::string& step : step_names) {
        if (IsAskedFor(from, path, step)) Join(from, alias, relationship, path + step, steps);
      }
    }
  }

  bool IsAskedFor(const Opened& from, const std::string& path, const std::string& step) const {
    const std::string prefix = Lower(path + step + ".");
    const auto is_own_field = [&](const Column& column) {
      return Lower(path + column.name).starts_with(prefix);
    };
    return std::ranges::any_of(dotted_names_,
                               [&](const std::string& name) { return name.starts_with(prefix); }) &&
           std::ranges::none_of(from.seen.structure.columns, is_own_field) &&
           !taken_.contains(prefix);
  }

  void Join(const Opened& from, const std::string& from_alias, const Relationship& relationship,
            const std::string& path, size_t steps) {
    const auto entry = catalog::FindByName(session_.workspace.catalog, relationship.to);
    if (!entry || entry->state != catalog::State::kLive ||
        !access::Sees(session_.principal, *entry))
      return;
    const Opened to =
        OpenForStatement(session_, binder_, *entry, binder_.VersionOf(relationship.to), true);
    const Structure& target = to.seen.structure;
    if (!to.has_plain_key || target.key.size() != relationship.columns.size() ||
        to.dataset.standing().unchecked) {
      throw Refusal(
          "cannot_follow",
          fmt::format(
              "{} cannot be followed: as you read {}, no key is known to tell its rows apart.",
              path, relationship.to),
          "Write the join yourself.");
    }
    taken_.insert(Lower(path + "."));
    const std::string alias = fmt::format("t{}", joined_.tables.size());
    joined_.tables[alias] = binder_.Add(to.binding);
    joins_ += fmt::format(" LEFT JOIN {} ON {}", alias,
                          datasets::MatchCondition(
                              from_alias, Pick(from.seen.structure.columns, relationship.columns),
                              alias, Pick(target.columns, target.key)));
    for (const Column& column : target.columns) {
      selected_ += fmt::format(", {}.{} AS {}", alias, QuoteName(column.name),
                               QuoteName(joined_.aside.emplace_back(path + "." + column.name)));
    }
    followed_.push_back({.path = path,
                         .to = relationship.to,
                         .unmatched_sql = fmt::format("SELECT count(*) - count({}) FROM \"#\"",
                                                      QuoteName(path + "." + target.key.front()))});
    Extend(to, path + ".", alias, steps + 1);
  }

  const Session& session_;
  query::Binder& binder_;
  std::span<const std::string> dotted_names_;
  engine::Binding joined_;
  std::string selected_;
  std::string joins_;
  std::set<std::string> taken_;
  std::vector<query::Followed> followed_;
};

engine::Binding ResolveDataset(datasets::Workspace& workspace, query::Binder& binder,
                               const query::Mention& mention) {
  const query::Asking& asking = binder.asking();
  const Session session{workspace, asking.asker, {}, asking.runner, asking.watch};
  return Follower(session, binder, mention.dotted_names)
      .Follow(OpenForStatement(session, binder, mention.entry, mention.at,
                               !mention.dotted_names.empty(), binder.lookups()));
}

engine::Binding ResolveDefined(catalog::Catalog& catalog, query::Binder& binder,
                               const query::Mention& mention) {
  const Definition definition = RequireDefinition(catalog, mention.entry).definition;
  if (definition.view)
    return binder.Define(mention.entry, definition.view->sql, definition.view->pins);
  if (definition.entity && !binder.asking().supposing)
    return binder.Define(mention.entry, SeenSqlOf(*definition.entity));
  return binder.Define(mention.entry, SqlOf(catalog, mention.entry.name.ToString(), definition));
}

}  // namespace

void RegisterKinds(datasets::Workspace& workspace, query::Resolvers& resolvers) {
  using enum catalog::Kind;
  resolvers.Register(kDataset, std::bind_front(ResolveDataset, std::ref(workspace)));
  for (const catalog::Kind kind : {kView, kMetric, kEntity, kLink}) {
    resolvers.Register(kind, std::bind_front(ResolveDefined, std::ref(workspace.catalog)));
  }
  workspace.resolvers = &resolvers;
  workspace.find_breakage = FindBreakage;
}

}  // namespace varve::models
