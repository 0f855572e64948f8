#include "lake/scan/listing.h"

#include <fmt/format.h>

#include <unordered_map>

namespace varve::lake {
namespace {

using catalog::Catalog;
using connectors::Depth;

constexpr size_t kWritesAtOnce = 5'000;

// The paths of the file sets, by their roots.
using Sets = std::map<std::string, std::string, std::less<>>;

Sets SetsOf(Catalog& catalog, const std::string& source_id) {
  Sets sets;
  ForEachResource(catalog, {source_id, "", "is_member = 0 AND kind = 'file_set'"},
                  [&](const Resource& set) {
                    sets.try_emplace(set.Root(), set.path);
                    return true;
                  });
  return sets;
}

std::string SetAbove(std::string_view path, const Sets& sets) {
  while (!path.empty() && !sets.empty()) {
    path = ParentOf(path);
    if (const auto set = sets.find(path); set != sets.end()) return set->second;
  }
  return "";
}

void StoreListed(Catalog& catalog, const std::string& source_id, const Listed& listed,
                 const Sets& sets, Instant now) {
  Resource resource = NewResource(source_id, listed.path, listed.kind);
  bool holds_members = false;
  if (resource.IsContainer()) {
    ForEachResource(catalog, {source_id, listed.path},
                    [&](const Resource&) { return !(holds_members = true); });
  }
  if (holds_members) return;  // A set's subfolder is not shown.
  // So the set's masks hold for a new file before the scan has found whether it is a member.
  if (resource.IsLeaf()) resource.set_path = SetAbove(listed.path, sets);
  // Until it is read again, it keeps its fields and its place in a set.
  if (auto earlier = FindResource(catalog, source_id, listed.path); earlier && earlier->IsLeaf())
    resource = std::move(*earlier);
  resource.kind = listed.kind;
  resource.bytes = listed.bytes;
  resource.modified_at = listed.modified_at;
  resource.stamp = listed.stamp;
  resource.seen_at = now;
  resource.pending = resource.IsLeaf();
  StoreResource(catalog, resource);
}

// A folder goes with all that is below it.
void RemoveGone(Catalog& catalog, const std::string& source_id, const std::string& path,
                Depth depth) {
  RemoveResource(catalog, source_id, path);
  if (depth == Depth::kAllBelow) return;
  catalog.Run("DELETE FROM resources WHERE source_id = $1 AND path > $2 AND path < $3",
              {source_id, path + "/", path + "0"});
}

// The path, the stamp and whether it is a file or a table, of each that a listing should find.
std::vector<catalog::Row> Cataloged(Catalog& catalog, const std::string& source_id,
                                    const std::string& folder, Depth depth) {
  if (depth == Depth::kAllBelow) {
    return catalog.Run(
        fmt::format("SELECT path, stamp FROM resources WHERE source_id = $1 AND {}", kIsLeaf),
        {source_id});
  }
  return catalog.Run(
      "SELECT path, stamp FROM resources WHERE source_id = $1 AND is_member IN (0, 1) AND "
      "folder = $2 AND NOT (kind = 'file_set' AND path LIKE '%*.%')",
      {source_id, folder});
}

}  // namespace

Relisted Relist(const Session& session, const std::string& source_id, Origin& origin,
                const std::string& folder, Depth depth) {
  Catalog& catalog = session.workspace.catalog;
  const Instant now = session.workspace.clock();
  std::vector<Listed> changed = origin.List(folder, depth);
  const std::vector<catalog::Row> cataloged = Cataloged(catalog, source_id, folder, depth);
  std::unordered_map<std::string_view, std::string_view> unseen(cataloged.size());
  for (const catalog::Row& row : cataloged) unseen.emplace(row.Text(0), row.Text(1));

  Relisted relisted{.listed = std::ssize(changed)};
  std::erase_if(changed, [&](const Listed& listed) {
    const auto known = unseen.extract(listed.path);
    if (!known) return false;
    return listed.kind < ResourceKind::kFileSet ||
           (!listed.stamp.empty() && known.mapped() == listed.stamp);
  });
  relisted.removed = std::ssize(unseen);
  std::ranges::sort(changed, {}, &Listed::path);

  const Sets sets = changed.empty() ? Sets() : SetsOf(catalog, source_id);
  auto gone = unseen.begin();
  auto next = changed.begin();
  while (gone != unseen.end() || next != changed.end()) {
    ChangeSource(catalog, source_id, [&](Source& source) {
      source.settled = false;
      size_t writes = 0;
      for (; gone != unseen.end() && writes++ < kWritesAtOnce; ++gone)
        RemoveGone(catalog, source_id, std::string(gone->first), depth);
      for (; next != changed.end() && writes++ < kWritesAtOnce; ++next)
        StoreListed(catalog, source_id, *next, sets, now);
    });
  }
  if (depth == Depth::kAllBelow) {
    ChangeSource(catalog, source_id, [&](Source& source) { source.listed_at = now; });
  } else {
    catalog.Run(
        "UPDATE resources SET seen_at = $3 WHERE source_id = $1 AND is_member IN (0, 1) AND "
        "folder = $2",
        {source_id, folder, now.micros});
  }
  return relisted;
}

}  // namespace varve::lake
