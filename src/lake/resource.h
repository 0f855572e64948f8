// What the catalog holds about each thing in a source.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "catalog/catalog.h"
#include "lake/resource_kind.h"

namespace varve::lake {

struct Resource {
  static constexpr std::string_view kTable = "resources";

  std::string source_id;
  std::string path;
  std::string lower_path;
  std::string folder;
  ResourceKind kind = ResourceKind::kFile;
  std::string format;
  int64_t bytes = 0;
  std::optional<Instant> modified_at;
  std::string stamp;  // Differs once it has changed. Empty if it must be read again anyway.
  Instant seen_at;    // Or when its source was last listed whole, if that is later.
  bool pending = false;
  std::string schema_id;  // Empty if it holds no records that can be read.
  int64_t records = 0;
  std::string failure;
  std::string set_path;  // The file set among whose files it lies.
  bool is_member = false;
  int64_t members = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.source_id, {"source_id"});
    field(self.path, {"path"});
    field(self.lower_path, {"lower_path"});
    field(self.folder, {"folder"});
    field(self.kind, {"kind"});
    field(self.format, {"format"});
    field(self.bytes, {"bytes"});
    field(self.modified_at, {"modified_at"});
    field(self.stamp, {"stamp"});
    field(self.seen_at, {"seen_at"});
    field(self.pending, {"pending"});
    field(self.schema_id, {"schema_id"});
    field(self.records, {"records"});
    field(self.failure, {"failure"});
    field(self.set_path, {"set_path"});
    field(self.is_member, {"is_member"});
    field(self.members, {"members"});
  }

  bool IsContainer() const { return kind < ResourceKind::kFileSet; }
  bool IsSet() const { return kind == ResourceKind::kFileSet; }
  bool IsLeaf() const { return kind > ResourceKind::kFileSet; }

  // The folder below which its contents lie. A set that cannot take its folder's place is called
  // FOLDER/*.FORMAT.
  const std::string& Root() const;
};

constexpr std::string_view kIsLeaf = "kind IN ('file', 'table', 'view')";
constexpr std::string_view kIsTroubled = "is_member = 0 AND (failure <> '' OR set_path <> '')";

std::string_view ParentOf(std::string_view path);
Resource NewResource(const std::string& source_id, std::string path, ResourceKind kind);

std::optional<Resource> FindResource(catalog::Catalog& catalog, const std::string& source_id,
                                     const std::string& path);

// In place of any that has its path.
void StoreResource(catalog::Catalog& catalog, const Resource& resource);

// With its profile. Its tags stay.
void RemoveResource(catalog::Catalog& catalog, const std::string& source_id,
                    const std::string& path);

// Some of a source's resources.
struct Range {
  std::string source_id;
  std::string below;      // A folder; empty for all.
  std::string condition;  // SQL, in which $4 is `value`.
  std::optional<std::string> value;
  std::string after;
};

// In order of path, until `visit` gives false. It holds a few at a time, and `visit` may write.
void ForEachResource(catalog::Catalog& catalog, const Range& range,
                     const std::function<bool(Resource&)>& visit);

// The files that lie in the set: its members, or those that do not fit.
Range FilesOfSet(const Resource& set, bool members);

}  // namespace varve::lake
