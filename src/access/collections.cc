#include "access/collections.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/label.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

using catalog::Catalog;

std::vector<Collection> Children(Catalog& catalog, const std::string& id) {
  return catalog::Select<Collection>(catalog, "WHERE parent_id = $1 ORDER BY name", {id});
}

size_t LevelsBelow(Catalog& catalog, const std::string& id) {
  size_t levels = 0;
  for (const Collection& child : Children(catalog, id)) {
    levels = std::max(levels, 1 + LevelsBelow(catalog, child.id));
  }
  return levels;
}

void CheckPlace(Catalog& catalog, const Collection& collection) {
  const std::vector<std::string> above = Ancestry(catalog, collection.parent_id);
  if (std::ranges::contains(above, collection.id)) {
    throw Refusal("bad_move", fmt::format("{} cannot go inside itself.", collection.name),
                  "Choose a place outside it.");
  }
  if (above.size() + LevelsBelow(catalog, collection.id) > limits::kCollectionDepth) {
    throw Refusal("bad_move", fmt::format("Folders go at most {} deep.", limits::kCollectionDepth),
                  "Choose a place nearer the top.");
  }
  for (const Collection& sibling : Children(catalog, collection.parent_id)) {
    if (sibling.id == collection.id || !EqualIgnoringCase(sibling.name, collection.name)) continue;
    throw Refusal("name_taken",
                  fmt::format("There is already a {} in that place.", collection.name),
                  "Choose another name.");
  }
}

}  // namespace

Tree::Tree(Catalog& catalog, const Principal& principal) : principal_(principal) {
  for (const Collection& collection : catalog::Select<Collection>(catalog, "")) {
    if (HeldIn(principal, collection.id).Any()) collections_[collection.id] = collection;
  }
  for (auto& [id, collection] : collections_) {
    if (!collections_.contains(collection.parent_id)) collection.parent_id.clear();
  }
}

std::string Tree::PathOf(const std::string& id) const {
  const auto found = collections_.find(id);
  if (found == collections_.end()) return "";
  const Collection& collection = found->second;
  if (collection.parent_id.empty()) return collection.name;
  return PathOf(collection.parent_id) + "/" + collection.name;
}

std::optional<Collection> Tree::Find(std::string_view id_or_path) const {
  if (id_or_path.starts_with('/')) id_or_path.remove_prefix(1);
  if (id_or_path.ends_with('/')) id_or_path.remove_suffix(1);
  if (id_or_path.empty()) return Collection();
  if (const auto found = collections_.find(std::string(id_or_path)); found != collections_.end())
    return found->second;
  // A folder that is shared by itself shows at the top, where another may have its name.
  std::vector<std::string> ids;
  for (const auto& [id, collection] : collections_) {
    if (EqualIgnoringCase(PathOf(id), id_or_path)) ids.push_back(id);
  }
  if (ids.empty()) return std::nullopt;
  if (ids.size() == 1) return collections_.at(ids.front());
  throw Refusal(
      "conflict", fmt::format("You see several collections called {}.", Shorten(id_or_path)),
      fmt::format(
          "Give the id of the one that you mean: {}. `varve collections` shows who made each.",
          ListSome(ids)));
}

Collection Tree::Require(std::string_view id_or_path) const {
  if (std::optional<Collection> collection = Find(id_or_path)) return std::move(*collection);
  std::vector<std::string> paths;
  paths.reserve(collections_.size());
  for (const auto& [id, collection] : collections_) paths.push_back(PathOf(id));
  throw Refusal("not_found", fmt::format("There is no collection {}.", Shorten(id_or_path)),
                Suggestion(id_or_path, paths) + "`varve collections` lists them.");
}

Collection Tree::Require(std::string_view id_or_path, Permission permission) const {
  Collection collection = Require(id_or_path);
  RequireIn(principal_, collection.id, PathOf(collection.id), permission);
  return collection;
}

std::optional<Collection> FindCollection(Catalog& catalog, const std::string& id) {
  return catalog::SelectOne<Collection>(catalog, "WHERE id = $1", {id});
}

std::vector<std::string> Ancestry(Catalog& catalog, std::string id) {
  std::vector<std::string> ids;
  while (!ids.emplace_back(id).empty())
    id = FindCollection(catalog, id).value_or(Collection()).parent_id;
  return ids;
}

void SaveCollection(Catalog& catalog, const Collection& collection) {
  CheckLabel("A collection's name", collection.name);
  CheckDescription("A description", collection.description);
  if (collection.name.contains('/')) {
    throw Refusal("bad_name", "A collection's name cannot hold a slash, which parts a path.",
                  "To make a folder in a collection, give --collection.");
  }
  catalog.Transact([&] {
    CheckPlace(catalog, collection);
    if (FindCollection(catalog, collection.id)) return catalog::Update(catalog, collection);
    catalog::Insert(catalog, collection);
  });
}

void RemoveCollection(Catalog& catalog, const Collection& collection) {
  catalog.Transact([&] {
    const auto filed = catalog.Run(
        "SELECT 1 FROM names WHERE collection_id = $1 AND state <> 'purging' UNION ALL SELECT 1 "
        "FROM connections WHERE collection_id = $1 LIMIT 1",
        {collection.id});
    if (!filed.empty() || !Children(catalog, collection.id).empty()) {
      throw Refusal("in_use", fmt::format("{} is not empty.", collection.name),
                    "Move its folders and datasets elsewhere, and purge those in the trash.");
    }
    catalog.Run("DELETE FROM grants WHERE place_id = $1", {collection.id});
    catalog.Run("DELETE FROM collections WHERE id = $1", {collection.id});
  });
}

}  // namespace varve::access
