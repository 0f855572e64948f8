#include "catalog/commits.h"

#include <fmt/format.h>

namespace varve::catalog {
namespace {

// $1 is the dataset's id.
std::vector<CachedCommit> Select(Catalog& catalog, std::string_view rest,
                                 const std::vector<Value>& parameters) {
  std::vector<CachedCommit> commits;
  const std::string sql = fmt::format(
      "SELECT log_version, version, committed_at, record FROM commits WHERE dataset_id = $1 {}",
      rest);
  for (const Row& row : catalog.Run(sql, parameters)) {
    commits.push_back({
        .log_version = {row.Integer(0)},
        .version = row.IsNull(1) ? std::nullopt : std::optional(Version{row.Integer(1)}),
        .committed_at = {row.Integer(2)},
        .record = row.Text(3),
    });
  }
  return commits;
}

std::optional<CachedCommit> SelectNewest(Catalog& catalog, std::string_view condition,
                                         const std::vector<Value>& parameters) {
  std::vector<CachedCommit> commits =
      Select(catalog, fmt::format("{} ORDER BY log_version DESC LIMIT 1", condition), parameters);
  if (commits.empty()) return std::nullopt;
  return std::move(commits.front());
}

}  // namespace

void CacheCommit(Catalog& catalog, const std::string& dataset_id, const CachedCommit& commit,
                 std::span<const Mark> marks) {
  catalog.Transact([&] {
    catalog.Run("INSERT INTO commits VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                {dataset_id, commit.log_version.value,
                 commit.version ? Value(commit.version->value) : Value(),
                 commit.committed_at.micros, commit.record});
    for (const Mark& mark : marks) {
      catalog.Run("INSERT INTO commit_marks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                  {dataset_id, mark.kind, mark.value, commit.log_version.value});
    }
  });
}

std::optional<CachedCommit> NewestCommit(Catalog& catalog, const std::string& dataset_id) {
  return SelectNewest(catalog, "", {dataset_id});
}

std::optional<CachedCommit> FindCommit(Catalog& catalog, const std::string& dataset_id,
                                       LogVersion log_version) {
  return SelectNewest(catalog, "AND log_version = $2", {dataset_id, log_version.value});
}

std::optional<CachedCommit> CommitAt(Catalog& catalog, const std::string& dataset_id,
                                     Instant moment) {
  return SelectNewest(catalog, "AND committed_at <= $2", {dataset_id, moment.micros});
}

std::optional<CachedCommit> NewestMarked(Catalog& catalog, const std::string& dataset_id,
                                         const Mark& mark) {
  return SelectNewest(catalog,
                      "AND log_version IN (SELECT log_version FROM commit_marks "
                      "WHERE dataset_id = $1 AND kind = $2 AND value = $3)",
                      {dataset_id, mark.kind, mark.value});
}

std::map<std::string, CachedCommit> NewestMarkedAnywhere(Catalog& catalog, const Mark& mark) {
  std::map<std::string, CachedCommit> commits;
  for (const Row& row :
       catalog.Run("SELECT DISTINCT dataset_id FROM commit_marks WHERE kind = $1 AND value = $2",
                   {mark.kind, mark.value})) {
    if (auto commit = NewestMarked(catalog, row.Text(0), mark))
      commits[row.Text(0)] = std::move(*commit);
  }
  return commits;
}

std::vector<CachedCommit> CommitsMarked(Catalog& catalog, const std::string& dataset_id,
                                        const std::string& mark_kind) {
  return Select(catalog,
                "AND log_version IN (SELECT log_version FROM commit_marks "
                "WHERE dataset_id = $1 AND kind = $2) ORDER BY log_version DESC",
                {dataset_id, mark_kind});
}

std::vector<CachedCommit> VersionCommits(Catalog& catalog, const std::string& dataset_id,
                                         Version oldest, Version newest) {
  return Select(catalog, "AND version BETWEEN $2 AND $3 ORDER BY version DESC",
                {dataset_id, oldest.value, newest.value});
}

}  // namespace varve::catalog
