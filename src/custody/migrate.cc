#include "custody/migrate.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/text.h"
#include "catalog/copy.h"
#include "catalog/postgres.h"
#include "custody/backup_folder.h"
#include "custody/hold.h"

#include "datasets/erase/erase.h"
#include "jobs/nodes.h"
#include "storage/open_storage.h"

namespace varve::custody {
namespace {

namespace fs = std::filesystem;

// In the bucket. It holds the id of the migration that may write there.
constexpr const char* kClaimKey = "migration.id";
constexpr const char* kOperation = "workspace.migrate";

void CheckRequest(const MigrateRequest& request) {
  if (!request.storage && !request.catalog) {
    throw UsageError("Nothing was named to migrate to.",
                     "Give --storage s3://BUCKET/PREFIX, --catalog postgresql://..., or both.");
  }
  if (request.storage && !storage::IsInBucket(*request.storage)) {
    throw UsageError("--storage is not a bucket's address.",
                     "Write it as s3://BUCKET/PREFIX. For a folder, use `varve backup`.");
  }
  if (request.catalog && !request.catalog->starts_with("postgresql://") &&
      !request.catalog->starts_with("postgres://")) {
    throw UsageError("--catalog is not a PostgreSQL address.",
                     "Write it as postgresql://USER@HOST/DATABASE.");
  }
}

Error NotInFolder(std::string_view setting) {
  return Refusal("already_migrated",
                 fmt::format("This workspace's {} is not in its folder.", setting),
                 fmt::format("To move it again, take a `varve backup` and migrate that. If you set "
                             "`{}` ahead of the migration, unset it.",
                             setting));
}

Error NotEmpty(std::string_view target) {
  return Refusal("not_empty", fmt::format("{} is not empty. Nothing was moved.", target),
                 "Name an empty one.");
}

Error SharedWithOthers() {
  return Refusal("in_use", "Another machine is using this workspace's catalog. Nothing was moved.",
                 "Stop every server that shares it, and try again.");
}

void Claim(storage::Storage& bucket, const std::string& id) {
  if (!bucket.Exists(kClaimKey) && bucket.ListAll("").empty()) {
    std::ignore = bucket.PutIfAbsent(kClaimKey, id);
  }
  if (bucket.Read(kClaimKey) != id) throw NotEmpty(bucket.Locate(""));
}

// An earlier attempt's copy may be replaced, unless someone has begun to use it.
void CheckIsFree(catalog::Catalog& target, const std::string& id) {
  if (NewestAudited(target) == id) return;
  for (const std::string_view table : {"names", "users", "audit", "connections"}) {
    if (!target.Run(fmt::format("SELECT id FROM {} LIMIT 1", table)).empty()) {
      throw NotEmpty("The PostgreSQL database");
    }
  }
}

Copied CopyStorage(Opened& source, storage::Storage& bucket) {
  // An erasure that a crash left is known only by its other tables, which are not copied.
  for (const catalog::Entry& entry : ListEntries(source.catalog, catalog::State::kLive)) {
    if (entry.kind == catalog::Kind::kDataset) datasets::FinishErasure(source.workspace, entry);
  }
  Copier copier(source.workspace, bucket);
  copier.Begin();
  if (!copier.CopyDatasets(source.catalog)) throw SharedWithOthers();
  if (!copier.tied_in_place().empty()) {
    const std::vector names(copier.tied_in_place().begin(), copier.tied_in_place().end());
    throw Refusal("path_outside_table",
                  fmt::format("Another engine has named files of {} by absolute paths, which would "
                              "not lead into the bucket. Nothing was moved.",
                              ListSome(names)),
                  "Copy it with `varve adopt`, and purge the original.");
  }
  for (const std::string_view folder : {"staging", "exports"}) {
    for (const storage::Object& file : source.storage->ListAll(folder)) {
      copier.CopyObject(fmt::format("{}/{}", folder, file.name));
    }
  }
  if (const auto key = source.storage->Read(kSecretKey)) bucket.Put(kSecretKey, *key);
  for (const std::string& key : copier.Unwanted(bucket)) bucket.Remove(key);
  return copier.copied();
}

bool Assigns(std::string_view line, std::string_view setting) {
  std::string key(Trim(line.substr(0, line.find('='))));
  std::erase_if(key, [](char c) { return c == '"' || c == '\''; });
  return line.contains('=') && key == setting;
}

// It errs towards yes. libpq decodes a parameter's name, so any parameter may be one.
bool MayHoldPassword(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  return rest.contains('?') || (rest.contains('@') && rest.find(':') < rest.rfind('@'));
}

// Its other lines stay as they are.
void WriteSettings(const fs::path& file, const MigrateRequest& request, Migrated& result) {
  std::vector<std::string> lines;
  fs::perms permissions = kOwnerOnly | fs::perms::group_read | fs::perms::others_read;
  if (std::optional<File> old = File::OpenIfPresent(file)) {
    lines = Split(old->ReadAll(), '\n');
    permissions = fs::status(file).permissions();
  }
  if (lines.empty() || !lines.back().empty()) lines.emplace_back();
  const auto set = [&](std::string_view setting, const std::optional<std::string>& value) {
    if (!value) return;
    std::erase_if(lines, [&](const std::string& line) { return Assigns(line, setting); });
    lines.insert(lines.end() - 1, fmt::format("{} = {}", setting, Json(*value).Dump()));
  };
  set("storage", request.storage);
  set("catalog", request.catalog);
  if (request.catalog && MayHoldPassword(*request.catalog)) {
    permissions = kOwnerOnly;
    result.notes.emplace_back("Only you can read varve.toml, since it may hold a password.");
  }
  WriteGuarded(fs::weakly_canonical(file), Join(lines, "\n"), permissions);
}

void Report(const fs::path& folder, const Migration& migration, Migrated& result) {
  result.moved_storage = migration.moved_storage;
  result.moved_catalog = migration.moved_catalog;
  const auto leave = [&](std::string_view name) {
    if (fs::exists(folder / name)) result.left_behind.push_back(folder / name);
  };
  if (migration.moved_catalog)
    std::ranges::for_each(Spelled("catalog.db", "catalog.db-wal"), leave);
  if (!migration.moved_storage) return;
  std::ranges::for_each(kCopiedFolders, leave);
  leave(kSecretKey);
  result.notes.emplace_back("Point other engines at each dataset's new `location`.");
  if (fs::exists(folder / kSecretKey)) {
    result.notes.emplace_back(
        "The bucket now holds secret.key, which opens the secrets of connections.");
  }
}

// Does what `migration` does not have as done, and records that it is.
Copied Move(Places source, const MigrateRequest& request, Migration& migration) {
  const auto bucket = request.storage ? storage::OpenStorage(*request.storage) : nullptr;
  std::optional<catalog::Catalog> database;
  if (request.catalog) database.emplace(catalog::PostgresAt(*request.catalog));

  if (bucket && (migration.moved_storage || !source.storage.empty())) {
    if (!migration.moved_storage || bucket->Read(kClaimKey) != migration.id) {
      throw NotInFolder("storage");
    }
    source.storage = *request.storage;
  }
  if (database && (migration.moved_catalog || !source.catalog.empty())) {
    if (!migration.moved_catalog || !HasAudited(*database, migration.id)) {
      throw NotInFolder("catalog");
    }
    source.catalog = *request.catalog;
  }
  CheckNotMoved(source);
  const bool moves_storage = bucket && !migration.moved_storage;
  const bool moves_catalog = database && !migration.moved_catalog;
  if (!moves_storage && !moves_catalog) return {};

  RequireCatalog(source);
  Opened opened(source);
  if (!jobs::LiveNodes(opened.catalog).empty()) throw SharedWithOthers();
  if (migration.id.empty()) {
    migration.id = NewUuid(opened.workspace.random);
    migration.SaveIn(source.folder);
  }
  if (moves_catalog) CheckIsFree(*database, migration.id);
  if (moves_storage) Claim(*bucket, migration.id);
  const Copied copied = moves_storage ? CopyStorage(opened, *bucket) : Copied();
  const Json details = Json::Object({{"storage", request.storage.value_or(source.storage)}});
  if (moves_catalog) {
    database->Establish();
    database->Transact([&] {
      CheckIsFree(*database, migration.id);
      catalog::CopyCatalog(opened.catalog, *database);
      Audit(*database, migration.id, kOperation, details);
    });
  } else {
    Audit(opened.catalog, NewUuid(opened.workspace.random), kOperation, details);
  }
  migration.moved_storage |= moves_storage;
  migration.moved_catalog |= moves_catalog;
  migration.SaveIn(source.folder);
  return copied;
}

}  // namespace

Migrated Migrate(const Places& source, const MigrateRequest& request) {
  CheckRequest(request);
  const fs::path folder = fs::absolute(source.folder);
  Hold hold(source);
  hold.TakeAlone();
  BackupFolder(folder).RefuseIfUnfinished();
  Migration migration = Migration::Of(folder);
  Migrated result{.settings = folder / "varve.toml", .copied = Move(source, request, migration)};
  WriteSettings(result.settings, request, result);
  Report(folder, migration, result);
  return result;
}

}  // namespace varve::custody
