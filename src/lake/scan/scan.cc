#include "lake/scan/scan.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "connectors/connections.h"
#include "datasets/write/transaction.h"
#include "lake/scan/file_sets.h"
#include "lake/scan/listing.h"
#include "lake/scan/study.h"
#include "lake/tags/suggest.h"

namespace varve::lake {
namespace {

using catalog::Catalog;

// What is stored in one transaction, and so what an interrupted scan may have to read again.
constexpr size_t kResourcesAtOnce = 1'000;
constexpr int64_t kBytesAtOnce = 64 * limits::kMiB;

std::unique_ptr<catalog::Lock> TakeTurn(const Session& session, const catalog::Entry& source,
                                        catalog::Lock::Wait wait) {
  return session.workspace.catalog.TakeLock("scan-" + source.id, wait);
}

int64_t CountWhere(Catalog& catalog, const std::string& source_id, std::string_view condition) {
  return catalog
      .Run(fmt::format("SELECT count(*) FROM resources WHERE source_id = $1 AND {}", condition),
           {source_id})
      .front()
      .Integer(0);
}

Counts CountsOf(Catalog& catalog, const std::string& id) {
  return {CountWhere(catalog, id, "is_member = 0 AND kind NOT IN ('folder', 'database')"),
          CountWhere(catalog, id, "is_member = 0 AND kind = 'file_set'"),
          CountWhere(catalog, id, "is_member = 0 AND failure <> ''"),
          CountWhere(catalog, id, "is_member = 0 AND set_path <> '' AND failure = ''")};
}

class Scanner {
 public:
  Scanner(const Session& session, const catalog::Entry& entry)
      : session_(session), catalog_(session.workspace.catalog), id_(entry.id), schemas_(catalog_) {
    scanned_.source = entry.name.ToString();
    scanned_.stages = {{StageName::kList}, {StageName::kDiscover}, {StageName::kProfile}};
  }

  Scanned Run(bool all) && {
    try {
      RunStages(all);
    } catch (const Error& error) {
      datasets::AfterLanding([&] {
        scanned_.stages[stage_].state = StageState::kFailed;
        Report([&](Source& source) {
          source.failure = error.blame == Blame::kMachine ? "The server failed." : error.message;
        });
      });
      throw;
    }
    FindTroubles();
    return std::move(scanned_);
  }

 private:
  void RunStages(bool all) {
    scanned_.stages[0].state = StageState::kRunning;
    Report([&](Source& source) {
      source.job = session_.job_id;
      source.failure.clear();
      if (all) MarkAllPending(catalog_, source);
    });
    Origin origin(session_, source_);
    const Relisted relisted = Relist(session_, id_, origin, "", connectors::Depth::kAllBelow);
    scanned_.listed = scanned_.stages[0].done = scanned_.stages[0].total = relisted.listed;
    scanned_.removed = relisted.removed;
    const bool is_settled = SourceById(catalog_, id_).settled;
    if (!is_settled) {
      Discover(origin);
      ProfileAll();
    }
    for (Stage& stage : scanned_.stages) stage.state = StageState::kDone;
    Report([&](Source& source) {
      if (is_settled) return;
      source.counts = CountsOf(catalog_, id_);
      ++source.revision;
      // Someone may have changed how it is read meanwhile.
      source.settled = CountWhere(catalog_, id_, "pending = 1") == 0;
    });
    scanned_.counts = source_.counts;
  }

  // Stores the stages, in one transaction with whatever `change` writes.
  void Report(const std::function<void(Source&)>& change) {
    ChangeSource(catalog_, id_, [&](Source& source) {
      change(source);
      source.stages = scanned_.stages;
      source_ = source;
    });
  }

  // Goes through the resources for which the condition holds, some at a time.
  void RunStage(const std::string& condition,
                const std::function<void(std::vector<Resource>&)>& work) {
    scanned_.stages[stage_].state = StageState::kDone;
    Stage& stage = scanned_.stages[++stage_];
    stage.state = StageState::kRunning;
    stage.total = CountWhere(catalog_, id_, condition);
    Report([](Source&) {});
    std::vector<Resource> some;
    int64_t bytes = 0;
    const auto finish = [&] {
      StopIfCancelled(session_);
      stage.done += std::ssize(some);
      if (!some.empty()) work(some);
      some.clear();
      bytes = 0;
    };
    ForEachResource(catalog_, {.source_id = id_, .condition = condition}, [&](Resource& resource) {
      bytes += resource.kind >= ResourceKind::kTable ? kBytesAtOnce : resource.bytes;
      some.push_back(std::move(resource));
      if (some.size() == kResourcesAtOnce || (bytes >= kBytesAtOnce && some.size() > 1)) finish();
      return true;
    });
    finish();
  }

  void Discover(Origin& origin) {
    RunStage(fmt::format("pending = 1 AND {}", kIsLeaf), [&](std::vector<Resource>& some) {
      const formats::ReadOptions options = source_.options.ForReader();
      std::vector<Study> studies(some.size());
      const auto study = [&](size_t i) {
        studies[i] = StudyResource(session_, origin, options, std::move(some[i]));
      };
      if (origin.holds_files()) ForEachInParallel(some.size(), study);
      for (size_t i = 0; i < some.size() && !origin.holds_files(); ++i) study(i);
      Report([&](Source&) {
        for (Study& each : studies) Store(each);
      });
      scanned_.read += std::ssize(some);
    });
    Regroup(catalog_, source_,
            origin.holds_files() ? ResourceKind::kFolder : ResourceKind::kDatabase,
            source_.listed_at.value());
  }

  void Store(Study& study) {
    Resource& resource = study.resource;
    if (!study.schema.columns.empty()) resource.schema_id = schemas_.Store(id_, study.schema);
    StoreResource(catalog_, resource);
    StoreProfile(catalog_, id_, resource.path, study.profile);
  }

  // A set's figures are added up from its members', so no file is read for them.
  void ProfileAll() {
    const std::string author_id =
        connectors::ConnectionById(catalog_, source_.connection_id).author_id;
    const Suggester suggester(catalog_, connectors::AuthorWithId(catalog_, author_id));
    RunStage("is_member = 0 AND schema_id <> ''", [&](std::vector<Resource>& some) {
      std::vector<Profile> profiles;
      profiles.reserve(some.size());
      for (const Resource& resource : some) {
        profiles.push_back(resource.pending && resource.IsSet()
                               ? ProfileOfSet(resource)
                               : StoredProfile(catalog_, id_, resource.path));
      }
      Report([&](Source&) {
        for (size_t i = 0; i < some.size(); ++i) {
          if (some[i].IsSet() && std::exchange(some[i].pending, false)) {
            StoreResource(catalog_, some[i]);
            StoreProfile(catalog_, id_, some[i].path, profiles[i]);
          }
          suggester.Suggest(id_, some[i].path, schemas_.Get(id_, some[i].schema_id).columns,
                            profiles[i]);
        }
      });
    });
  }

  Profile ProfileOfSet(const Resource& set) {
    Profiler profiler(schemas_.Get(id_, set.schema_id).columns);
    ForEachResource(catalog_, FilesOfSet(set, true), [&](const Resource& member) {
      profiler.Add(StoredProfile(catalog_, id_, member.path));
      return true;
    });
    return profiler.Finish();
  }

  void FindTroubles() {
    if (scanned_.counts.failed + scanned_.counts.misfits == 0) return;
    ForEachResource(
        catalog_, {.source_id = id_, .condition = std::string(kIsTroubled)}, [&](Resource& file) {
          scanned_.troubles.push_back(
              {file.path, file.failure.empty()
                              ? fmt::format("Its format or its fields are not those of the file "
                                            "set {}.",
                                            file.set_path)
                              : file.failure});
          return scanned_.troubles.size() < limits::kProblemsShown;
        });
  }

  const Session& session_;
  Catalog& catalog_;
  const std::string id_;
  Schemas schemas_;
  Source source_;  // As it was last stored.
  size_t stage_ = 0;
  Scanned scanned_;
};

}  // namespace

Scanned Scan(const Session& session, const ScanRequest& request) {
  const catalog::Entry entry = catalog::RequireLive(session.workspace.catalog, request.name);
  RequireKind(entry, catalog::Kind::kSource);
  const auto turn = TakeTurn(session, entry, catalog::Lock::Wait::kYes);
  return Scanner(session, entry).Run(request.all);
}

void Refresh(const Session& session, const catalog::Entry& source, const std::string& folder) {
  const auto turn = TakeTurn(session, source, catalog::Lock::Wait::kNo);
  if (!turn) {
    throw Refusal("busy", "The source is being scanned.", "The scan lists this folder too.");
  }
  Origin origin(session, SourceById(session.workspace.catalog, source.id));
  const auto place = FindResource(session.workspace.catalog, source.id, folder);
  Relist(session, source.id, origin, place ? place->Root() : "", connectors::Depth::kOneFolder);
}

}  // namespace varve::lake
