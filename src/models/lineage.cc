#include "models/lineage.h"

#include <deque>

#include "access/rights.h"
#include "catalog/dependencies.h"
#include "datasets/history/versions.h"
#include "datasets/question.h"
#include "engine/select.h"
#include "models/statements.h"

namespace varve::models {
namespace {

constexpr size_t kMostNodes = 500;
constexpr int64_t kVersionsLookedAt = 20;

class Tracer {
 public:
  explicit Tracer(const datasets::Session& session)
      : session_(session), catalog_(session.workspace.catalog) {}

  Lineage Trace(const catalog::Entry& start) && {
    Admit(start);
    Walk(start, &Tracer::AddSources);
    Walk(start, &Tracer::AddDependents);
    return std::move(lineage_);
  }

 private:
  using Entries = std::vector<catalog::Entry>;

  struct Source {
    catalog::Entry entry;
    std::optional<Version> used;
    std::optional<Version> made;
  };

  void Walk(const catalog::Entry& start, Entries (Tracer::*step)(const catalog::Entry&)) {
    std::set<std::string> visited = {start.id};
    for (std::deque<catalog::Entry> left = {start}; !left.empty(); left.pop_front()) {
      for (catalog::Entry& next : (this->*step)(left.front())) {
        if (visited.insert(next.id).second) left.push_back(std::move(next));
      }
    }
  }

  bool Admit(Node node) {
    if (known_.contains(node.id)) return true;
    lineage_.truncated |= known_.size() == kMostNodes;
    if (lineage_.truncated) return false;
    known_.insert(node.id);
    lineage_.nodes.push_back(std::move(node));
    return true;
  }

  bool Admit(const catalog::Entry& entry) {
    if (known_.contains(entry.id)) return true;
    if (entry.state != catalog::State::kLive || !access::Sees(session_.principal, entry))
      return false;
    Node node{entry.id, entry.name.ToString(),
              std::string(entry.IsDerived() ? "derived" : Spelling(entry.kind))};
    if (entry.kind == catalog::Kind::kDataset)
      node.version = CatchUp(session_.workspace, entry).record.standing.version;
    return Admit(std::move(node));
  }

  void Connect(Edge edge) {
    if (connected_.emplace(edge.from, edge.to).second) lineage_.edges.push_back(std::move(edge));
  }

  // What its definition names or follows, and not what it reads only through a view.
  std::vector<Source> DefinedSources(const catalog::Entry& entry) {
    if (entry.StaysInPlace()) {
      std::vector<Source> sources;
      for (catalog::Entry& need : catalog::NeedsOf(catalog_, entry.id))
        sources.push_back({std::move(need)});
      return sources;
    }
    const std::optional<Stored> stored = FindDefinition(catalog_, entry.id);
    if (!stored) return {};
    const Definition& definition = stored->definition;
    const std::vector<std::string> named =
        definition.link
            ? std::vector{definition.link->from, definition.link->to, definition.link->through}
            : datasets::Question(SqlOf(catalog_, entry.name.ToString(), definition),
                                 EngineOf(definition))
                  .tables();
    const Entries needs = catalog::NeedsOf(catalog_, entry.id);
    std::set<std::string> indirect;
    for (const catalog::Entry& need : needs) {
      if (need.kind == catalog::Kind::kDataset) continue;
      for (const catalog::Entry& further : catalog::NeedsOf(catalog_, need.id))
        indirect.insert(further.id);
    }
    std::map<std::string, Version> used =
        definition.view ? definition.view->versions : std::map<std::string, Version>();
    std::optional<Version> made;
    if (const datasets::Standing standing = CatchUp(session_.workspace, entry).record.standing;
        standing.build) {
      for (const datasets::InputVersion& input : standing.build->inputs)
        used[input.name] = input.version;
      made = standing.version;
    }
    std::vector<Source> sources;
    for (const catalog::Entry& need : needs) {
      const std::string& name = need.name.ToString();
      const bool has_version = used.contains(name);
      if (indirect.contains(need.id) && !std::ranges::contains(named, name) && !has_version)
        continue;
      sources.push_back({need, has_version ? std::optional(used[name]) : std::nullopt, made});
    }
    return sources;
  }

  // It also adds the files.
  std::vector<Source> LoadedSources(const catalog::Entry& entry) {
    std::vector<Source> sources;
    if (!access::ReadsWhole(session_.principal, entry)) return sources;
    for (const datasets::VersionSummary& version :
         History(session_.workspace, entry, kVersionsLookedAt)) {
      for (const datasets::InputVersion& input : version.changeset.inputs) {
        if (const auto found = catalog::FindById(catalog_, input.id))
          sources.push_back({*found, input.version, version.version});
      }
      if (!version.changeset.inputs.empty()) continue;
      const bool is_synced = version.changeset.author.ends_with(" (sync)");
      for (const datasets::SourceFile& file : version.changeset.files) {
        const std::string id = entry.id + "/" + file.name;
        if (Admit(Node{id, file.name, is_synced && file.stamp.empty() ? "connector" : "file"}))
          Connect({id, entry.id, std::nullopt, version.version});
      }
    }
    return sources;
  }

  Entries AddSources(const catalog::Entry& entry) {
    Entries found;
    for (Source& source :
         entry.IsDefined() || entry.StaysInPlace() ? DefinedSources(entry) : LoadedSources(entry)) {
      if (source.entry.id == entry.id || !Admit(source.entry)) continue;
      Connect({source.entry.id, entry.id, source.used, source.made});
      found.push_back(std::move(source.entry));
    }
    return found;
  }

  Entries AddDependents(const catalog::Entry& entry) {
    Entries found;
    const auto connect = [&](const catalog::Entry& dependent, const std::vector<Source>& sources) {
      const auto source =
          std::ranges::find(sources, entry.id, [](const Source& each) { return each.entry.id; });
      if (source == sources.end() || !Admit(dependent)) return;
      Connect({entry.id, dependent.id, source->used, source->made});
      found.push_back(dependent);
    };
    for (const catalog::Dependent& dependent : DependentsOf(catalog_, entry.id)) {
      connect(dependent.entry, DefinedSources(dependent.entry));
    }
    for (const auto& [id, commit] :
         catalog::NewestMarkedAnywhere(catalog_, {datasets::kInputMark, entry.id})) {
      const auto saved = catalog::FindById(catalog_, id);
      if (!saved || saved->IsDerived() || id == entry.id ||
          !access::ReadsWhole(session_.principal, *saved))
        continue;
      const datasets::CommitRecord record = datasets::Decode(commit).record;
      const auto& inputs = record.changesets.front().inputs;
      connect(*saved,
              {{entry, std::ranges::find(inputs, entry.id, &datasets::InputVersion::id)->version,
                record.standing.version}});
    }
    return found;
  }

  const datasets::Session& session_;
  catalog::Catalog& catalog_;
  Lineage lineage_;
  std::set<std::string> known_;
  std::set<std::pair<std::string, std::string>> connected_;
};

}  // namespace

Lineage LineageOf(const datasets::Session& session, const catalog::Entry& entry) {
  return Tracer(session).Trace(entry);
}

}  // namespace varve::models
