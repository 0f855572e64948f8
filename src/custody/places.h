// Where a workspace is, and a way into it that has no operations.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "datasets/workspace.h"

namespace varve::custody {

struct Places {
  std::filesystem::path folder;

  // As the settings give them: each is empty if it is in the folder.
  std::string storage;
  std::string catalog;
};

// Neither makes anything. `lease` is as catalog/postgres.h has it.
std::unique_ptr<storage::Storage> StorageAt(const Places& places);
catalog::Catalog::Connect CatalogAt(const Places& places, std::chrono::seconds lease);

struct Opened {
  explicit Opened(const Places& places);
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;

  std::unique_ptr<storage::Storage> storage;
  catalog::Catalog catalog;
  datasets::Workspace workspace;
};

// Refuses with `no_workspace` a folder that has never been written to, or has lost its catalog.
void RequireCatalog(const Places& places);

// Adds to the audit log that the folder's owner did this.
void Audit(catalog::Catalog& catalog, std::string id, std::string operation, Json details);

// The id of the audit log's newest entry, or empty. Every write adds one and none is ever removed,
// so a catalog that has another's newest entry has all that happened in that one.
std::string NewestAudited(catalog::Catalog& catalog);
bool HasAudited(catalog::Catalog& catalog, const std::string& id);

// Durable, and whole or not at all. It is never open to more than `permissions` allow.
void WriteGuarded(const std::filesystem::path& file, std::string_view bytes,
                  std::filesystem::perms permissions);

constexpr std::filesystem::perms kOwnerOnly =
    std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;

}  // namespace varve::custody
