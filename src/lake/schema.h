// The fields of a resource. Most files share theirs with many others, so each is stored once.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/column.h"
#include "base/json.h"
#include "catalog/catalog.h"

namespace varve::lake {

struct Schema {
  Columns columns;
  std::vector<std::string> from_path;  // Those of them that come from key=value folders.
  Json habits;                         // How a file was read, for reading it again.

  void Fields(this auto& self, auto&& field) {
    field(self.columns, {"columns"});
    field(self.from_path, {"from_path", "", kSparse});
    field(self.habits, {"habits"});
  }

  // Equal for those that have the same fields, in any order and of any types.
  std::string Signature() const;

  // Gives each field a type that also holds the values of the other's field of that name.
  void Widen(const Schema& other);
};

class Schemas {
 public:
  explicit Schemas(catalog::Catalog& catalog) : catalog_(catalog) {}

  // One with no columns for an id that is empty, or that a scan has just removed.
  const Schema& Get(const std::string& source_id, const std::string& id);

  // Gives its id.
  std::string Store(const std::string& source_id, const Schema& schema);

 private:
  catalog::Catalog& catalog_;
  std::map<std::pair<std::string, std::string>, Schema> known_;
};

// A key=value folder.
struct Partition {
  std::string column;
  std::optional<std::string> value;

  Type type() const;
};

// Those among the parts of a folder's path, from the top down.
std::vector<Partition> PartitionsOf(std::string_view folder);

}  // namespace varve::lake
