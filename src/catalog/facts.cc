#include "catalog/facts.h"

namespace varve::catalog {

std::optional<std::string> FindFact(Catalog& catalog, Fact fact) {
  const auto rows = catalog.Run("SELECT value FROM facts WHERE name = $1", {ToValue(fact)});
  if (rows.empty()) return std::nullopt;
  return rows.front().Text(0);
}

void SetFact(Catalog& catalog, Fact fact, const std::string& value) {
  catalog.Run("INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2",
              {ToValue(fact), value});
}

}  // namespace varve::catalog
