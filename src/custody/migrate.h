// Moving a workspace's tables from its folder to a bucket, and its catalog to PostgreSQL.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "custody/copier.h"
#include "custody/places.h"

namespace varve::custody {

struct MigrateRequest {
  std::optional<std::string> storage;
  std::optional<std::string> catalog;

  void Fields(this auto& self, auto&& field) {
    field(self.storage, {"storage", "An empty s3://BUCKET/PREFIX, for the tables.", 0, "URL"});
    field(self.catalog,
          {"catalog", "An empty postgresql:// database, for the catalog.", kPrivate, "URL"});
  }
};

struct Migrated {
  std::string settings;
  bool moved_storage = false;
  bool moved_catalog = false;
  Copied copied;
  std::vector<std::string> left_behind;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.settings, {"settings", "The file that now names the new places."});
    field(self.moved_storage, {"moved_storage", "The tables are in the bucket."});
    field(self.moved_catalog, {"moved_catalog", "The catalog is in PostgreSQL."});
    self.copied.Fields(field);
    field(self.left_behind, {"left_behind", "What is no longer used, and may be deleted."});
    field(self.notes, {"notes", "What is left to do."});
  }
};

// Has the folder alone, copies, and then switches: migration.json closes the old places, and
// varve.toml names the new. Before the switch the workspace is as it was, and may be used again.
// Repeating the request, after any interruption or none, ends in the same state. It deletes nothing
// in the folder. Refuses with `not_empty` a target that holds anything but this migration's work.
Migrated Migrate(const Places& source, const MigrateRequest& request);

}  // namespace varve::custody
