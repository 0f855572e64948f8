#include "datasets/upkeep/verify.h"

#include <fmt/format.h>

#include <map>

#include "access/rights.h"
#include "base/limits.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "catalog/soundness.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "datasets/objects/blobs.h"
#include "datasets/structure/row_checks.h"
#include "datasets/write/audit.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "delta/log_damage.h"
#include "delta/log_files.h"

namespace varve::datasets {
namespace {

// "Version 2", or "Versions 1 to 3, 5".
std::string InWords(const std::set<Version>& versions) {
  std::vector<std::string> runs;
  for (auto at = versions.begin(); at != versions.end();) {
    const Version first = *at;
    Version last = first;
    for (++at; at != versions.end() && *at == last.Next(); ++at) last = *at;
    runs.push_back(first == last ? fmt::format("{}", first) : fmt::format("{} to {}", first, last));
  }
  return fmt::format("Version{} {}", versions.size() == 1 ? "" : "s", ListSome(runs));
}

struct Findings {
  Verified verified;
  std::vector<Problem> problems;
  std::set<Version> affected;
  std::set<Version> expired;  // As they were taken to be.
};

class Verifier {
 public:
  Verifier(Workspace& workspace, const catalog::Entry& entry)
      : workspace_(workspace), entry_(entry), table_(TableOf(workspace, entry)) {}

  Findings Run() && {
    found_.verified.name = entry_.name.ToString();
    // What keeps it from opening is better told by the review of its log, if that finds it.
    std::optional<Dataset> dataset;
    const std::optional<std::string> failure =
        FailureOf([&] { dataset = Open(workspace_, entry_); });
    if (dataset && !dataset->HasStructure()) return std::move(found_);
    found_.expired = ExpiredVersions(workspace_, entry_);
    if (!CheckLog()) return std::move(found_);
    if (const auto damage = failure ? failure : FailureOf([&] { CheckContent(*dataset); })) {
      Report("log", *damage);
    }
    return std::move(found_);
  }

 private:
  using LoggedByIdentity = std::map<std::string, LoggedFile>;

  static std::optional<std::string> FailureOf(const std::function<void()>& check) {
    try {
      check();
      return std::nullopt;
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine || error.code == "newer_workspace") throw;
      return error.message;
    }
  }

  void Report(std::string rule, std::string detail) {
    found_.problems.push_back(
        {.file = table_.folder, .rule = std::move(rule), .detail = std::move(detail)});
  }

  void ReportFile(std::string rule, std::string key, std::string damage,
                  std::span<const VersionSpan> spans) {
    std::set<Version> versions;
    for (const VersionSpan& span : spans) {
      for (Version version = span.first; version <= span.last; version = version.Next()) {
        if (version.value > 0 && !found_.expired.contains(version)) versions.insert(version);
      }
    }
    if (!versions.empty()) {
      damage += fmt::format(" {} need{} it.", InWords(versions), versions.size() == 1 ? "s" : "");
    }
    found_.affected.merge(versions);
    found_.problems.push_back(
        {.file = std::move(key), .rule = std::move(rule), .detail = std::move(damage)});
  }

  // False if its commits cannot be trusted to say what else there should be.
  bool CheckLog() {
    const auto newest = catalog::NewestCommit(workspace_.catalog, entry_.id);
    const LogVersion known = newest ? newest->log_version : LogVersion{0};
    const auto version_at = [&](LogVersion log_version) {
      const auto cached = FindCommit(workspace_.catalog, entry_.id, std::min(log_version, known));
      return cached ? Decode(*cached).record.standing.version : Version{0};
    };
    bool is_trusted = true;
    for (const delta::LogDamage& damage : delta::ListLogDamage(table_, known)) {
      const bool is_commit = damage.part == delta::LogDamage::Part::kCommit;
      ReportFile("log", damage.key, damage.message,
                 std::vector<VersionSpan>{{version_at(damage.first), version_at(damage.last)}});
      if (!is_commit) found_.problems.back().detail += " It may be deleted: the commits suffice.";
      is_trusted &= !is_commit;
    }
    return is_trusted;
  }

  void CheckContent(const Dataset& dataset) {
    const LoggedByIdentity logged = LoggedFiles(workspace_, dataset, found_.expired,
                                                std::bind_front(&Verifier::CheckCommit, this));
    found_.verified.files = CheckFiles(logged);
    if (entry_.HoldsFiles()) CheckBlobs(logged);
    if (found_.problems.empty()) CheckRows(dataset);
    found_.verified.version = dataset.standing().version;
    found_.verified.rows = dataset.standing().rows;
    found_.verified.commits = dataset.snapshot.version.value + 1;
    found_.verified.verified = DescribeRules(dataset.structure());
  }

  void CheckCommit(const Dataset& state, const delta::Commit& commit) {
    const Standing& standing = state.standing();
    const int64_t rows_before = std::exchange(rows_, standing.rows);
    const Json& logged = commit.info["varve"];
    if (state.record.action != Action::kExternal &&
        RecordToJson(RecordFromJson(logged)) != RecordToJson(state.record)) {
      Report("log", fmt::format("Commit {} is not what was written.", state.snapshot.version));
    }
    for (const delta::DataFile& file : commit.removed) {
      if (const auto node = live_rows_.extract(file.Identity())) rows_in_files_ -= node.mapped();
    }
    for (const delta::DataFile& file : commit.added) {
      const auto [live, is_new] =
          live_rows_.emplace(file.Identity(), delta::CountRows(state.table, file));
      if (is_new) rows_in_files_ += live->second;
    }
    int64_t rows_counted = rows_before;
    for (const Changeset& changeset : state.record.changesets) {
      rows_counted += changeset.counts.added - changeset.counts.removed;
    }
    if (rows_in_files_ != standing.rows || rows_counted != standing.rows) {
      Report("counts", fmt::format("Version {} should have {}; its files have {}, and its counts "
                                   "add up to {}.",
                                   standing.version, Counted(standing.rows, "row"),
                                   Grouped(rows_in_files_), Grouped(rows_counted)));
    }
  }

  // Gives how many were read. Each is read once, however many deletion vectors it has had.
  int64_t CheckFiles(const LoggedByIdentity& logged) {
    std::vector<LoggedFile> files;
    for (const auto& [identity, file] : logged) {
      if (!file.first_needed) continue;
      CheckVector(file);
      // An identity starts with the path, so those of one path are neighbours.
      if (files.empty() || files.back().file.path != file.file.path) files.push_back({file.file});
      files.back().file.deletion_vector.reset();
      std::ranges::copy(file.spans, std::back_inserter(files.back().spans));
    }
    std::vector<std::optional<std::string>> damage(files.size());
    ForEachInParallel(files.size(),
                      [&](size_t i) { damage[i] = delta::FindDamage(table_, files[i].file); });
    for (size_t i = 0; i < files.size(); ++i) {
      if (damage[i]) ReportFile("file", KeyOf(files[i].file), *damage[i], files[i].spans);
    }
    return std::ssize(files);
  }

  std::string KeyOf(const delta::DataFile& file) const {
    return fmt::format("{}/{}", table_.folder, file.path);
  }

  void CheckVector(const LoggedFile& logged) {
    if (const auto damage = FailureOf([&] { delta::ReadDeletedRows(table_, logged.file); })) {
      ReportFile("file", delta::VectorKey(table_, logged.file).value_or(KeyOf(logged.file)),
                 *damage, logged.spans);
    }
  }

  void CheckBlobs(const LoggedByIdentity& logged) {
    std::map<std::string, std::vector<VersionSpan>> spans;  // By hash.
    for (const auto& [identity, file] : logged) {
      std::set<std::string> hashes;
      // A data file that cannot be read has been reported.
      if (file.first_needed) FailureOf([&] { CollectHashes(table_, file.file, hashes); });
      for (const std::string& hash : hashes) {
        std::ranges::copy(file.spans, std::back_inserter(spans[hash]));
      }
    }
    const std::vector<std::pair<std::string, std::vector<VersionSpan>>> blobs(spans.begin(),
                                                                              spans.end());
    std::vector<std::optional<std::string>> found(blobs.size());
    ForEachInParallel(blobs.size(), [&](size_t i) {
      const std::string key = BlobKey(entry_, blobs[i].first);
      if (workspace_.storage.Exists(key)) found[i] = Sha256Of(workspace_.storage, key);
    });
    for (size_t i = 0; i < blobs.size(); ++i) {
      if (found[i] == blobs[i].first) continue;
      ReportFile("file", BlobKey(entry_, blobs[i].first),
                 found[i] ? "It is not what was stored." : "It is missing.", blobs[i].second);
    }
  }

  void CheckRows(const Dataset& dataset) {
    Rejections rejections(dataset.layout.Stored());
    Audit(dataset.Files(), dataset.layout, rejections, workspace_.random());
    for (Problem& problem : rejections.problems()) {
      problem.file = table_.folder;
      found_.problems.push_back(std::move(problem));
    }
  }

  Workspace& workspace_;
  const catalog::Entry& entry_;
  const delta::Table table_;
  Findings found_;
  std::map<std::string, int64_t> live_rows_;  // By file.
  int64_t rows_in_files_ = 0;
  int64_t rows_ = 0;
};

// Files that a vacuum, purge or erasure removed meanwhile are no damage. Nothing if it is gone.
std::optional<Findings> Examine(Workspace& workspace, catalog::Entry entry) {
  while (true) {
    Findings found = Verifier(workspace, entry).Run();
    if (found.problems.empty()) return found;
    const std::optional<catalog::Entry> now = catalog::FindById(workspace.catalog, entry.id);
    if (!now || now->state == catalog::State::kPurging) return std::nullopt;
    if (now->generation == entry.generation && ExpiredVersions(workspace, entry) == found.expired) {
      return found;
    }
    entry = *now;
  }
}

std::vector<catalog::Entry> EntriesToVerify(const Session& session,
                                            const std::optional<std::string>& name) {
  catalog::Catalog& catalog = session.workspace.catalog;
  if (name) return {catalog::RequireLive(catalog, *name)};
  std::vector<catalog::Entry> entries;
  for (const catalog::State state : {catalog::State::kLive, catalog::State::kTrashed}) {
    std::ranges::move(
        access::EntriesFor(catalog, session.principal, state, access::Permission::kMaintain),
        std::back_inserter(entries));
  }
  return entries;
}

}  // namespace

std::vector<Verified> Verify(const Session& session, const std::optional<std::string>& name) {
  Workspace& workspace = session.workspace;
  if (!name && access::IsAdmin(session.principal)) catalog::RequireSound(workspace.catalog);
  std::vector<Verified> verified;
  std::vector<std::string> damaged;
  std::vector<Problem> problems;
  std::string affected;
  bool lacks_a_table = false;
  for (const catalog::Entry& entry : EntriesToVerify(session, name)) {
    if (entry.kind != catalog::Kind::kDataset) continue;
    std::optional<Findings> found = Examine(workspace, entry);
    if (!found) continue;
    const bool is_live = entry.state == catalog::State::kLive;
    if (is_live) verified.push_back(std::move(found->verified));
    if (found->problems.empty()) continue;
    damaged.push_back(fmt::format("{}{}", entry.name, is_live ? "" : " (in the trash)"));
    lacks_a_table |= !delta::ListLog(TableOf(workspace, entry)).Newest();
    std::ranges::move(found->problems, std::back_inserter(problems));
    if (found->affected.empty() || damaged.size() > limits::kProblemsShown) continue;
    affected += fmt::format("{} of {} {} affected. ", InWords(found->affected), entry.name,
                            found->affected.size() == 1 ? "is" : "are");
  }
  if (damaged.empty()) return verified;
  if (lacks_a_table) affected += "If the catalog was put back from a backup, run `varve recover`. ";
  Error error = Refusal("damaged", fmt::format("Damage was found in {}.", ListSome(damaged)),
                        affected +
                            "Put back damaged files from a backup. Rows that break a rule can be "
                            "corrected with `varve edit`, or undone with `varve restore`.");
  problems.resize(std::min(problems.size(), limits::kProblemsShown));
  error.problems = std::move(problems);
  throw std::move(error);
}

}  // namespace varve::datasets
