#include "models/definition.h"

#include <fmt/format.h>

#include "catalog/records.h"

namespace varve::models {

std::optional<Stored> FindDefinition(catalog::Catalog& catalog, const std::string& id) {
  return catalog::SelectOne<Stored>(catalog, "WHERE id = $1", {id});
}

Stored RequireDefinition(catalog::Catalog& catalog, const catalog::Entry& entry) {
  if (std::optional<Stored> stored = FindDefinition(catalog, entry.id)) return std::move(*stored);
  throw Refusal("not_approved", fmt::format("{} has not been approved.", entry.name),
                fmt::format("`varve proposals {}` shows where it stands.", entry.name));
}

void StoreDefinition(catalog::Catalog& catalog, const Stored& stored) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM definitions WHERE id = $1", {stored.id});
    catalog::Insert(catalog, stored);
    catalog::MarkForSearch(catalog, stored.id);
  });
}

}  // namespace varve::models
