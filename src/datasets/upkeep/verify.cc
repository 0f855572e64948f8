#include "datasets/upkeep/verify.h"

#include <fmt/format.h>

#include <map>

#include "access/rights.h"
#include "base/limits.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "datasets/objects/blobs.h"
#include "datasets/structure/row_checks.h"
#include "datasets/write/audit.h"
#include "delta/data_file.h"
#include "delta/log.h"

namespace varve::datasets {
namespace {

class Verifier {
 public:
  Verifier(Workspace& workspace, const catalog::Entry& entry, std::vector<Problem>& problems)
      : workspace_(workspace), entry_(entry), problems_(problems) {}

  Verified Run() {
    Verified verified{.name = entry_.name.ToString()};
    const size_t earlier_problems = problems_.size();
    try {
      const Dataset dataset = Open(workspace_, entry_);
      if (!dataset.HasStructure()) return verified;
      if (const auto damage = delta::FindLogDamage(dataset.table)) Report("log", *damage);
      const auto logged = LoggedFiles(workspace_, dataset, ExpiredVersions(workspace_, entry_),
                                      std::bind_front(&Verifier::CheckCommit, this));
      verified.files = CheckFiles(dataset.table, logged);
      if (problems_.size() == earlier_problems && entry_.HoldsFiles())
        CheckBlobs(dataset.table, logged);
      if (problems_.size() == earlier_problems) CheckRows(dataset);
      verified.version = dataset.standing().version;
      verified.rows = dataset.standing().rows;
      verified.commits = dataset.snapshot.version.value + 1;
      verified.verified = DescribeRules(dataset.structure());
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine || error.code == "newer_workspace") throw;
      Report("log", error.message);
    }
    return verified;
  }

 private:
  void Report(std::string rule, std::string detail, std::string_view file = "") {
    const std::string folder = TableOf(workspace_, entry_).folder;
    problems_.push_back({.file = file.empty() ? folder : fmt::format("{}/{}", folder, file),
                         .rule = std::move(rule),
                         .detail = std::move(detail)});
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

  void ReportFile(const LoggedFile& logged, std::string_view damage) {
    const Version first = *logged.first_needed;
    const Version last = logged.last_needed;
    const std::string versions = first == last
                                     ? fmt::format("Version {} needs it.", first)
                                     : fmt::format("Versions from {} to {} need it.", first, last);
    Report("file", fmt::format("{} {}", damage, versions), logged.file.path);
  }

  // Gives how many were read. Each is read once, however many deletion vectors it has had.
  int64_t CheckFiles(const delta::Table& table, const std::map<std::string, LoggedFile>& logged) {
    std::vector<LoggedFile> files;
    for (const auto& [identity, file] : logged) {
      if (!file.first_needed) continue;
      CheckVector(table, file);
      // An identity starts with the path, so those of one path are neighbours.
      if (files.empty() || files.back().file.path != file.file.path) files.push_back(file);
      LoggedFile& whole = files.back();
      whole.file.deletion_vector.reset();
      whole.first_needed = std::min(whole.first_needed, file.first_needed);
      whole.last_needed = std::max(whole.last_needed, file.last_needed);
    }
    std::vector<std::optional<std::string>> damage(files.size());
    ForEachInParallel(files.size(),
                      [&](size_t i) { damage[i] = delta::FindDamage(table, files[i].file); });
    for (size_t i = 0; i < files.size(); ++i) {
      if (damage[i]) ReportFile(files[i], *damage[i]);
    }
    return std::ssize(files);
  }

  void CheckVector(const delta::Table& table, const LoggedFile& logged) {
    try {
      delta::ReadDeletedRows(table, logged.file);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      ReportFile(logged, error.message);
    }
  }

  void CheckBlobs(const delta::Table& table, const std::map<std::string, LoggedFile>& logged) {
    std::set<std::string> hashes;
    for (const auto& [identity, file] : logged) {
      if (file.first_needed) CollectHashes(table, file.file, hashes);
    }
    for (const std::string& hash : hashes) {
      const std::string key = BlobKey(entry_, hash);
      if (workspace_.storage.Exists(key) && Sha256Of(workspace_.storage.Locate(key)) == hash)
        continue;
      problems_.push_back(
          {.file = key, .rule = "file", .detail = "It is missing, or is not what was stored."});
    }
  }

  void CheckRows(const Dataset& dataset) {
    Rejections rejections(dataset.layout.Stored());
    Audit(dataset.Files(), dataset.layout, rejections, workspace_.random());
    for (Problem& problem : rejections.problems()) {
      problem.file = dataset.table.folder;
      problems_.push_back(std::move(problem));
    }
  }

  Workspace& workspace_;
  const catalog::Entry& entry_;
  std::vector<Problem>& problems_;
  std::map<std::string, int64_t> live_rows_;  // By file.
  int64_t rows_in_files_ = 0;
  int64_t rows_ = 0;
};

}  // namespace

std::vector<Verified> Verify(const Session& session, const std::optional<std::string>& name) {
  Workspace& workspace = session.workspace;
  const std::vector<catalog::Entry> entries =
      name ? std::vector{catalog::RequireLive(workspace.catalog, *name)}
           : access::EntriesFor(workspace.catalog, session.principal, catalog::State::kLive,
                                access::Permission::kMaintain);
  std::vector<Verified> verified;
  std::vector<std::string> damaged;
  std::vector<Problem> problems;
  for (const catalog::Entry& entry : entries) {
    if (entry.kind != catalog::Kind::kDataset) continue;
    const size_t earlier = problems.size();
    verified.push_back(Verifier(workspace, entry, problems).Run());
    if (problems.size() > earlier) damaged.push_back(entry.name.ToString());
  }
  if (damaged.empty()) return verified;
  Error error = Refusal("damaged", fmt::format("Damage was found in {}.", ListSome(damaged)),
                        "Put back damaged files from a backup. Rows that break a rule can be "
                        "corrected with `varve edit`, or undone with `varve restore`.");
  problems.resize(std::min(problems.size(), limits::kProblemsShown));
  error.problems = std::move(problems);
  throw std::move(error);
}

}  // namespace varve::datasets
