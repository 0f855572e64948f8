// The tree in which datasets are filed. What is inside a collection is called a folder.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::access {

struct Collection {
  static constexpr std::string_view kTable = "collections";

  std::string id;
  std::string parent_id;
  std::string name;
  std::string description;
  std::string author;
  Instant created_at;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Its id."});
    field(self.parent_id, {"parent_id", "The id of the one that holds it; empty at the top."});
    field(self.name, {"name", "Its name."});
    field(self.description, {"description", "What it is for."});
    field(self.author, {"author", "Who made it."});
    field(self.created_at, {"created_at", "When."});
  }
};

// The tree as one principal sees it: a folder whose parent they may not see is at its top.
class Tree {
 public:
  Tree(catalog::Catalog& catalog, const Principal& principal);

  // By id.
  const std::map<std::string, Collection>& collections() const { return collections_; }

  // "Sales/2025". Empty for the top, and for what they do not see.
  std::string PathOf(const std::string& id) const;

  // By id, or by path in any case. "" and "/" give the top, whose id is empty. Refuses with
  // `not_found`, with `conflict` a path that two have, and with `forbidden` unless they hold the
  // permission there.
  Collection Require(std::string_view id_or_path) const;
  Collection Require(std::string_view id_or_path, Permission permission) const;

 private:
  std::optional<Collection> Find(std::string_view id_or_path) const;

  const Principal& principal_;
  std::map<std::string, Collection> collections_;
};

std::optional<Collection> FindCollection(catalog::Catalog& catalog, const std::string& id);

// `id` and the ids of those above it, nearest first, ending with "" for the workspace.
std::vector<std::string> Ancestry(catalog::Catalog& catalog, std::string id);

// Adds it, or stores its new name, description and parent. Refuses with `name_taken` a sibling's
// name, and with `bad_move` a place inside itself or too deep.
void SaveCollection(catalog::Catalog& catalog, const Collection& collection);

// Refuses with `in_use` one that holds anything, in the trash too.
void RemoveCollection(catalog::Catalog& catalog, const Collection& collection);

}  // namespace varve::access
