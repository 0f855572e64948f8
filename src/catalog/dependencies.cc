#include "catalog/dependencies.h"
#include "base/text.h"

namespace varve::catalog {
namespace {

void Insert(Catalog& catalog, const std::string& id, const Need& need) {
  catalog.Run("INSERT INTO dependencies VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
              {id, need.id, need.column});
}

}  // namespace

void AddNeeds(Catalog& catalog, const std::string& id, std::span<const Need> needs) {
  if (needs.empty()) return;
  catalog.Transact([&] {
    for (const Need& need : needs) {
      const std::optional<Entry> needed = FindById(catalog, need.id);
      if (needed) RequireLive(catalog, needed->name.ToString());
      Insert(catalog, id, need);
    }
  });
}

void SetNeeds(Catalog& catalog, const std::string& id, std::span<const Need> needs) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM dependencies WHERE dependent_id = $1", {id});
    for (const Need& need : needs) Insert(catalog, id, need);
  });
}

std::vector<Dependent> DependentsOf(Catalog& catalog, const std::string& id) {
  std::vector<Dependent> dependents;
  for (const Row& row : catalog.Run(
           "SELECT id, column_name FROM dependencies JOIN names ON id = dependent_id "
           "WHERE needed_id = $1 AND id <> $1 AND state = 'live' ORDER BY name, column_name",
           {id})) {
    if (dependents.empty() || dependents.back().entry.id != row.Text(0)) {
      std::optional<Entry> entry = FindById(catalog, row.Text(0));
      if (!entry) continue;
      dependents.push_back({.entry = std::move(*entry)});
    }
    if (!row.Text(1).empty() && !row.Text(1).starts_with('@'))
      dependents.back().columns.push_back(row.Text(1));
  }
  return dependents;
}

Need NeedOfVersion(const std::string& id, Version version) {
  return {id, "@" + std::to_string(version.value)};
}

std::set<Version> NeededVersions(Catalog& catalog, const std::string& id) {
  std::set<Version> versions;
  for (const Row& row : catalog.Run(
           "SELECT column_name FROM dependencies WHERE needed_id = $1 AND column_name LIKE '@%'",
           {id})) {
    versions.insert({ParseInt(row.Text(0).substr(1)).value()});
  }
  return versions;
}

std::vector<Entry> NeedsOf(Catalog& catalog, const std::string& id) {
  std::vector<Entry> entries;
  for (const Row& row :
       catalog.Run("SELECT DISTINCT id, name FROM dependencies JOIN names ON id = needed_id "
                   "WHERE dependent_id = $1 AND id <> $1 ORDER BY name",
                   {id})) {
    if (std::optional<Entry> entry = FindById(catalog, row.Text(0)))
      entries.push_back(std::move(*entry));
  }
  return entries;
}

bool Reaches(Catalog& catalog, std::span<const Need> needs, const std::string& id) {
  const std::map<std::string, bool> built = BuiltOn(catalog, id);
  return std::ranges::any_of(needs, [&](const Need& need) { return built.contains(need.id); });
}

std::map<std::string, bool> BuiltOn(Catalog& catalog, const std::string& id) {
  std::map<std::string, bool> built;
  for (const Row& row :
       catalog.Run("WITH RECURSIVE built (id, dataset_kind) AS (SELECT id, dataset_kind FROM names "
                   "WHERE id = $1 UNION "
                   "SELECT names.id, names.dataset_kind FROM built JOIN dependencies ON needed_id "
                   "= built.id "
                   "JOIN names ON names.id = dependent_id WHERE kind <> 'dataset' OR "
                   "names.dataset_kind = 'derived') "
                   "SELECT id, dataset_kind FROM built WHERE id <> $1",
                   {id})) {
    built[row.Text(0)] = row.Text(1) == "derived";
  }
  return built;
}

std::vector<Entry> TrashedNeedsOf(Catalog& catalog, const std::string& id) {
  std::vector<Entry> entries = NeedsOf(catalog, id);
  std::erase_if(entries, [](const Entry& entry) { return entry.state != State::kTrashed; });
  return entries;
}

}  // namespace varve::catalog
