#include "custody/places.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "access/audit.h"
#include "base/file.h"
#include "catalog/postgres.h"
#include "catalog/records.h"
#include "storage/open_storage.h"

namespace varve::custody {

namespace fs = std::filesystem;

// Backups and migrations take no lock in the catalog, and may be slow within a transaction.
constexpr std::chrono::minutes kLease{5};

std::unique_ptr<storage::Storage> StorageAt(const Places& places) {
  return storage::OpenStorage(places.storage.empty()
                                  ? fs::weakly_canonical(fs::absolute(places.folder)).string()
                                  : places.storage);
}

catalog::Catalog::Connect CatalogAt(const Places& places, std::chrono::seconds lease) {
  if (places.catalog.empty()) return catalog::SqliteFile(places.folder / "catalog.db");
  return catalog::PostgresAt(places.catalog, lease);
}

Opened::Opened(const Places& places)
    : storage(StorageAt(places)),
      catalog(CatalogAt(places, kLease)),
      workspace{.storage = *storage, .catalog = catalog, .folder = places.folder} {}

void RequireCatalog(const Places& places) {
  if (!places.catalog.empty() || fs::exists(places.folder / "catalog.db")) return;
  throw Refusal("no_workspace", fmt::format("{} has no catalog.", places.folder.string()),
                "Check -w. If its catalog was lost, `varve recover` makes one from its tables.");
}

void Audit(catalog::Catalog& catalog, std::string id, std::string operation, Json details) {
  catalog::Insert(catalog, access::AuditEntry{.id = std::move(id),
                                              .created_at = SystemTime(),
                                              .actor = access::FolderOwner().name,
                                              .means = access::Means::kFolder,
                                              .operation = std::move(operation),
                                              .outcome = "done",
                                              .details = std::move(details)});
}

std::string NewestAudited(catalog::Catalog& catalog) {
  const auto rows = catalog.Run("SELECT id FROM audit ORDER BY created_at DESC, id DESC LIMIT 1");
  return rows.empty() ? "" : rows.front().Text(0);
}

bool HasAudited(catalog::Catalog& catalog, const std::string& id) {
  return !catalog.Run("SELECT id FROM audit WHERE id = $1", {id}).empty();
}

void WriteGuarded(const fs::path& file, std::string_view bytes, fs::perms permissions) {
  const fs::path draft = file.string() + ".draft";
  fs::remove(draft);
  const int made = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (made < 0) throw SystemFailure("create " + draft.string(), errno);
  close(made);
  File content = File::Create(draft);
  content.Write(bytes);
  fs::permissions(draft, permissions);
  content.Sync();
  fs::rename(draft, file);
  SyncFolder(file.parent_path());
}

}  // namespace varve::custody
