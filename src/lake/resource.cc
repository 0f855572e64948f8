#include "lake/resource.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/records.h"

namespace varve::lake {
namespace {

constexpr size_t kResourcesAtOnce = 500;

}  // namespace

const std::string& Resource::Root() const {
  return IsSet() && path.substr(path.rfind('/') + 1).starts_with("*.") ? folder : path;
}

std::string_view ParentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

Resource NewResource(const std::string& source_id, std::string path, ResourceKind kind) {
  Resource resource{.source_id = source_id,
                    .lower_path = Lower(path),
                    .folder = std::string(ParentOf(path)),
                    .kind = kind};
  resource.path = std::move(path);
  return resource;
}

std::optional<Resource> FindResource(catalog::Catalog& catalog, const std::string& source_id,
                                     const std::string& path) {
  return catalog::SelectOne<Resource>(catalog, "WHERE source_id = $1 AND path = $2",
                                      {source_id, path});
}

void StoreResource(catalog::Catalog& catalog, const Resource& resource) {
  static const std::string sql = [] {
    const auto columns = catalog::records_detail::ColumnsOf<Resource>();
    std::vector<std::string> changes;
    // The first four never change, and leaving them out spares their indexes.
    for (const std::string_view column : std::span(columns).subspan(4))
      changes.push_back(fmt::format("{0} = excluded.{0}", column));
    return catalog::records_detail::InsertSql(Resource::kTable, columns) +
           " ON CONFLICT (source_id, path) DO UPDATE SET " + Join(changes);
  }();
  catalog.Run(sql, catalog::records_detail::ValuesOf(resource));
}

void RemoveResource(catalog::Catalog& catalog, const std::string& source_id,
                    const std::string& path) {
  catalog.Run("DELETE FROM resources WHERE source_id = $1 AND path = $2", {source_id, path});
}

void ForEachResource(catalog::Catalog& catalog, const Range& range,
                     const std::function<bool(Resource&)>& visit) {
  const std::string rest =
      fmt::format("WHERE source_id = $1 AND path > $2 AND {} AND ({}) ORDER BY path LIMIT {}",
                  range.below.empty() ? "$3 <> ''" : "path < $3",
                  range.condition.empty() ? "1 = 1" : range.condition, kResourcesAtOnce);
  // "0" is the character after the slash.
  std::vector<catalog::Value> parameters = {
      range.source_id, std::max(range.after, range.below.empty() ? "" : range.below + "/"),
      range.below + "0"};
  if (range.value) parameters.emplace_back(*range.value);
  while (true) {
    std::vector<Resource> some = catalog::Select<Resource>(catalog, rest, parameters);
    if (!some.empty()) parameters[1] = some.back().path;
    if (!std::ranges::all_of(some, visit) || some.size() < kResourcesAtOnce) return;
  }
}

Range FilesOfSet(const Resource& set, bool members) {
  return {set.source_id, set.Root(),
          members ? "is_member = 1 AND set_path = $4" : "is_member = 0 AND set_path = $4",
          set.path};
}

}  // namespace varve::lake
