#include "catalog/dependencies.h"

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
    dependents.back().columns.push_back(row.Text(1));
  }
  return dependents;
}

std::vector<Entry> TrashedNeedsOf(Catalog& catalog, const std::string& id) {
  std::vector<Entry> entries;
  for (const Row& row : catalog.Run("SELECT DISTINCT id FROM dependencies JOIN names "
                                    "ON id = needed_id WHERE dependent_id = $1 AND id <> $1 "
                                    "AND state = 'trashed'",
                                    {id})) {
    if (std::optional<Entry> entry = FindById(catalog, row.Text(0))) {
      entries.push_back(std::move(*entry));
    }
  }
  return entries;
}

}  // namespace varve::catalog
