#include "datasets/history/versions.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/history/catch_up.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {
namespace {

constexpr std::string_view kLatest = "latest";

Error NoSuchVersion(const catalog::Entry& entry, std::string_view wanted, std::string hint) {
  return Refusal("no_such_version", fmt::format("{} has no version {}.", entry.name, wanted),
                 fmt::format("{}`varve history {}` lists its versions.", hint, entry.name));
}

bool IsVersionName(std::string_view text) {
  const std::string lower = Lower(text);
  return !text.empty() && text.size() <= limits::kDatasetNameLength && lower != kLatest &&
         lower.front() >= 'a' && lower.front() <= 'z' &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") == std::string::npos;
}

LoggedRecord UnlessExpired(Workspace& workspace, const catalog::Entry& entry, LoggedRecord logged) {
  const Version version = logged.record.standing.version;
  if (FindMarked(workspace, entry, {kExpiryMark, std::to_string(version.value)})) {
    throw Refusal("expired_version",
                  fmt::format("Version {} of {} has expired: `varve vacuum` was told to drop it.",
                              version, entry.name),
                  fmt::format("`varve history {}` shows the versions that remain.", entry.name));
  }
  return logged;
}

Version FindNamed(Workspace& workspace, const catalog::Entry& entry, const std::string& name) {
  std::vector<std::string> names;
  for (VersionName& known : VersionNames(workspace, entry)) {
    if (known.name == name) return known.version;
    names.push_back(std::move(known.name));
  }
  throw NoSuchVersion(entry, "called " + name, Suggestion(name, names));
}

LoggedRecord FindNumbered(Workspace& workspace, const catalog::Entry& entry, Version version,
                          const LoggedRecord& latest) {
  const Version newest = latest.record.standing.version;
  if (version.value == 0 && newest == version) return latest;
  const auto commits = catalog::VersionCommits(workspace.catalog, entry.id, version, version);
  if (commits.empty()) {
    throw NoSuchVersion(entry, std::to_string(version.value),
                        newest.value == 0 ? "Nothing has been loaded yet. "
                                          : fmt::format("They run from 1 to {}. ", newest));
  }
  return UnlessExpired(workspace, entry, Decode(commits.front()));
}

}  // namespace

LoggedRecord FindVersion(Workspace& workspace, const catalog::Entry& entry,
                         const std::optional<std::string>& at) {
  LoggedRecord latest = CatchUp(workspace, entry);
  if (!at || at == kLatest) return latest;
  if (const std::optional<int64_t> number = ParseInt(*at))
    return FindNumbered(workspace, entry, {*number}, latest);
  if (IsVersionName(*at))
    return FindNumbered(workspace, entry, FindNamed(workspace, entry, *at), latest);
  const Instant moment = Instant::Parse(*at);
  const auto commit = catalog::CommitAt(workspace.catalog, entry.id, moment);
  if (!commit) throw NoSuchVersion(entry, "as early as " + moment.ToString(), "");
  return UnlessExpired(workspace, entry, Decode(*commit));
}

Dataset OpenVersion(Workspace& workspace, const catalog::Entry& entry,
                    const std::optional<std::string>& at) {
  LoggedRecord logged = FindVersion(workspace, entry, at);
  return OpenAt(workspace, entry, logged.log_version, std::move(logged.record));
}

Dataset OpenVersion(Workspace& workspace, const catalog::Entry& entry, Version version) {
  return OpenVersion(workspace, entry, std::to_string(version.value));
}

std::vector<VersionName> VersionNames(Workspace& workspace, const catalog::Entry& entry) {
  std::vector<VersionName> names;
  for (const auto& commit : catalog::CommitsMarked(workspace.catalog, entry.id, kNameMark)) {
    names.push_back(*Decode(commit).record.names);
  }
  return names;
}

std::set<Version> ExpiredVersions(Workspace& workspace, const catalog::Entry& entry) {
  std::set<Version> expired;
  for (const auto& commit : catalog::CommitsMarked(workspace.catalog, entry.id, kExpiryMark)) {
    const std::vector<Version> versions = Decode(commit).record.expires;
    expired.insert(versions.begin(), versions.end());
  }
  return expired;
}

VersionName NameVersion(const Session& session, std::string_view dataset, const std::string& name,
                        const std::optional<std::string>& at) {
  if (!IsVersionName(name)) {
    throw Refusal("bad_name", fmt::format("\"{}\" cannot name a version.", Shorten(name)),
                  fmt::format("Use a letter, then up to {} letters, digits, _, - and dots, as in "
                              "q3_close. `latest` is taken.",
                              limits::kDatasetNameLength - 1));
  }
  Workspace& workspace = session.workspace;
  return UntilLanded(workspace, [&]() -> std::optional<VersionName> {
    Transaction transaction(session, OpenStructured(workspace, dataset));
    const catalog::Entry entry = transaction.dataset().entry;
    VersionName named{name, OpenVersion(workspace, entry, at).standing().version};
    if (named.version.value == 0) throw NoSuchVersion(entry, "to name", "");
    if (const auto earlier = FindMarked(workspace, entry, {kNameMark, name})) {
      if (earlier->record.names->version == named.version) return named;
      throw Refusal("name_taken",
                    fmt::format("{} already names version {} of {}, and a name never moves.", name,
                                earlier->record.names->version, dataset),
                    "Choose another name.");
    }
    CommitRecord record = transaction.NextRecord(Action::kName);
    record.names = named;
    return transaction.Commit(std::move(record)) ? std::optional(named) : std::nullopt;
  });
}

std::vector<VersionSummary> History(Workspace& workspace, const catalog::Entry& entry,
                                    std::optional<int64_t> limit, std::optional<Version> before) {
  Version newest = CatchUp(workspace, entry).record.standing.version;
  if (before) newest = std::min(newest, Version{before->value - 1});
  const Version oldest{limit ? newest.value - *limit + 1 : 1};
  const std::vector<VersionName> names = VersionNames(workspace, entry);
  const std::set<Version> expired = ExpiredVersions(workspace, entry);
  std::vector<VersionSummary> history;
  for (const auto& commit : catalog::VersionCommits(workspace.catalog, entry.id, oldest, newest)) {
    const CommitRecord record = Decode(commit).record;
    Invariant(!record.changesets.empty(), "every version has a changeset");
    VersionSummary& summary = history.emplace_back(VersionSummary{
        .version = record.standing.version,
        .structure_version = record.standing.structure_version,
        .log_version = commit.log_version,
        .committed_at = record.committed_at,
        .action = record.action,
        .changeset = record.changesets.front(),
        .total = record.standing.rows,
        .external = record.action == Action::kExternal,
        .expired = expired.contains(record.standing.version),
        .erased = record.erased,
    });
    for (const VersionName& name : names) {
      if (name.version == summary.version) summary.names.push_back(name.name);
    }
  }
  return history;
}

}  // namespace varve::datasets
