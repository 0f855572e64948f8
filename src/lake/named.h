// What sources, virtual folders, linked datasets and data objects share as named things.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/paging.h"
#include "datasets/metadata.h"

namespace varve::lake {

// "lake/sales/2025.csv": a named thing, and perhaps a path within it.
struct Address {
  std::string name;
  std::string path;

  static Address Parse(std::string_view text);
  std::string ToString() const { return path.empty() ? name : name + "/" + path; }
};

struct Heading {
  std::string name;
  std::string id;
  catalog::Kind kind = catalog::Kind::kSource;
  datasets::Metadata metadata;
  std::string collection;
  std::string owner;
  Instant created_at;
  std::optional<Instant> purge_at;
  bool restricted = false;
  std::vector<access::Permission> permissions;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name."});
    field(self.id, {"id", "Its id."});
    field(self.kind, {"kind", "What it is."});
    self.metadata.Fields(field);
    field(self.collection, {"collection", "The path of the collection that holds it.", kSparse});
    field(self.owner, {"owner", "Who created it."});
    field(self.created_at, {"created_at", "When."});
    field(self.purge_at, {"purge_at", "In the trash: when it ends."});
    field(self.restricted, {"restricted", "A data policy limits what the asker sees.", kSparse});
    field(self.permissions, {"permissions", "What the asker may do with it."});
  }
};

Heading HeadingOf(const datasets::Session& session, const catalog::Entry& entry);

// The live sources, virtual folders, linked datasets and data objects, by name.
std::vector<catalog::Entry> EntriesInPlace(catalog::Catalog& catalog);

struct Shelving {
  bool trash = false;
  catalog::Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.trash, {"trash", "List the trashed ones instead."});
    self.paging.Fields(field);
  }
};

// A page, by name, of those that the asker sees and that are wanted.
std::vector<catalog::Entry> PageOfEntries(
    const datasets::Session& session, const Shelving& shelving, catalog::NextCursor& next_cursor,
    const std::function<bool(const catalog::Entry&)>& is_wanted);

// The live one of that name and kind, on which the asker holds the permission, or else a new one.
catalog::Entry EntryToSave(const datasets::Session& session, const DatasetName& name,
                           const std::string& collection, catalog::Kind kind);

// In one transaction: records it if it is new, calls `store`, and makes it live.
void SaveEntry(const datasets::Session& session, const catalog::Entry& entry,
               const std::function<void()>& store);

// What defines a virtual folder, a linked dataset or a data object.
Json OutlineOf(catalog::Catalog& catalog, const catalog::Entry& entry);
void StoreOutline(catalog::Catalog& catalog, const catalog::Entry& entry, const Json& outline);

}  // namespace varve::lake
