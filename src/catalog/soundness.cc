#include "catalog/soundness.h"

#include <fmt/format.h>

#include "catalog/sqlite.h"

namespace varve::catalog {
namespace {

std::optional<std::string> FindDamage(Catalog& catalog) {
  std::string verdict = catalog.Run("PRAGMA integrity_check(1)").front().Text(0);
  if (verdict != "ok") return verdict;
  constexpr std::string_view kColumns =
      "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
      "WHERE t.type = 'table'";
  const std::vector<Row> columns = catalog.Run(kColumns);
  Catalog empty([](bool) { return nullptr; });
  for (const Row& wanted : empty.Run(kColumns)) {
    if (!std::ranges::contains(columns, wanted.values, &Row::values)) {
      return fmt::format("it lacks {}", wanted.Text(0));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindSqliteDamage(const std::filesystem::path& file) {
  try {
    Catalog catalog(SqliteFile(file));
    return FindDamage(catalog);
  } catch (const CorruptFile& error) {
    return error.message;
  }
}

void RequireSound(Catalog& catalog) {
  if (catalog.dialect() != Dialect::kSqlite) return;
  if (const std::optional<std::string> damage = FindDamage(catalog)) {
    throw Refusal("damaged", fmt::format("Damage was found in the catalog: {}.", *damage),
                  kCorruptFileHint);
  }
}

}  // namespace varve::catalog
