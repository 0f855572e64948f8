#include "operations/pairing.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/facts.h"
#include "datasets/dataset.h"

namespace varve::operations {
namespace {

using catalog::Fact;

constexpr std::string_view kIdKey = "workspace.id";

std::optional<std::string> StoredId(const Context& context) {
  const std::optional<std::string> text = context.workspace().storage.Read(kIdKey);
  return text ? std::optional<std::string>(Trim(*text)) : std::nullopt;
}

// Both lie in the folder, and always have.
bool IsSelfContained(const Context& context) {
  const Settings& settings = context.shared.settings;
  return settings.storage.empty() && settings.catalog.empty() &&
         !FindFact(context.catalog(), Fact::kWorkspaceId);
}

bool IsBlank(catalog::Catalog& catalog) {
  return catalog.Run("SELECT 1 FROM names LIMIT 1").empty() &&
         !FindFact(catalog, Fact::kWorkspaceId);
}

// A few whose tables must exist.
std::vector<catalog::Entry> SomeDatasets(const Context& context) {
  std::vector<catalog::Entry> entries;
  for (const catalog::Row& row :
       context.catalog().Run("SELECT DISTINCT dataset_id FROM commits LIMIT 5")) {
    auto entry = catalog::FindById(context.catalog(), row.Text(0));
    if (entry &&
        (entry->state == catalog::State::kLive || entry->state == catalog::State::kTrashed))
      entries.push_back(*std::move(entry));
  }
  return entries;
}

bool HasLog(const Context& context, const catalog::Entry& entry) {
  const delta::Table table = datasets::TableOf(context.workspace(), entry);
  return !table.storage->List(table.folder + "/_delta_log").empty();
}

Error WrongStorage(const Context& context) {
  return Refusal("wrong_storage",
                 fmt::format("The catalog is not for the tables at {}.",
                             context.workspace().storage.Locate("")),
                 "Check `storage` and `catalog` in varve.toml, and VARVE_STORAGE and "
                 "VARVE_CATALOG. To move a workspace, use `varve migrate`.");
}

Error CatalogMissing(const Context& context) {
  return Refusal(
      "catalog_missing",
      fmt::format("The catalog is empty, but {} holds a workspace.",
                  context.workspace().storage.Locate("")),
      "Set `catalog` in varve.toml, or VARVE_CATALOG, to that workspace's. If it is "
      "lost, `varve recover` rebuilds it from the tables; with no tables, remove workspace.id.");
}

}  // namespace

void Pairing::Check(const Context& context) {
  if (ids_agree_ || IsSelfContained(context)) return;
  // Another process may be pairing them. It writes the catalog, then the id, then tables, so they
  // are read the other way round.
  const std::optional<std::string> stored = StoredId(context);
  const std::optional<std::string> known = FindFact(context.catalog(), Fact::kWorkspaceId);
  if (stored && known) {
    if (stored != known) throw WrongStorage(context);
    ids_agree_ = true;
    return;
  }
  if (const std::vector<catalog::Entry> entries = SomeDatasets(context); !entries.empty()) {
    if (std::ranges::none_of(entries, std::bind_front(HasLog, std::cref(context))))
      throw WrongStorage(context);
  } else if (!known && (stored || !context.workspace().storage.ListAll("tables").empty()) &&
             IsBlank(context.catalog())) {
    throw CatalogMissing(context);
  }
}

void Pairing::Pair(const Context& context) {
  if (is_paired_ || IsSelfContained(context)) return;
  catalog::Catalog& catalog = context.catalog();
  catalog.Establish();
  Check(context);
  if (!ids_agree_) {
    catalog.Run(
        "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO NOTHING",
        {catalog::ToValue(Fact::kWorkspaceId), StoredId(context).value_or(context.NewId())});
  }
  context.workspace().storage.PutIfAbsent(
      kIdKey, FindFact(catalog, Fact::kWorkspaceId).value_or("") + "\n");
  Check(context);
  is_paired_ = true;
}

void HintAtLostCatalog(const Context& context, Error& error) {
  if (error.code != "not_found" || context.IsRemote() || !IsBlank(context.catalog())) return;
  if (context.workspace().storage.ListAll("tables").empty()) return;
  error.hint = "The workspace has tables, but its catalog is empty. `varve recover` rebuilds it.";
}

void RequireNotBlank(const Context& context) {
  if (IsBlank(context.catalog())) throw CatalogMissing(context);
}

}  // namespace varve::operations
