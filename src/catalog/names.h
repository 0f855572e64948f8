// The one table of names, and each named thing's place in its life.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/names.h"
#include "catalog/catalog.h"

namespace varve::catalog {

enum class Kind { kDataset };
constexpr auto Spellings(Kind) { return Spelled("dataset"); }

// What a dataset holds: rows, any files, or one file of SQL or Python. It never changes.
enum class DatasetKind { kDelta, kObject, kCode };
constexpr auto Spellings(DatasetKind) { return Spelled("delta", "object", "code"); }

// Only what is live or trashed holds its name. Several may be creating one name at once, each
// under an id of its own, and the first to become live wins.
enum class State { kCreating, kLive, kTrashed, kPurging };
constexpr auto Spellings(State) { return Spelled("creating", "live", "trashed", "purging"); }

struct Entry {
  std::string id;
  DatasetName name;
  Kind kind = Kind::kDataset;
  State state = State::kCreating;
  std::string owner;
  Instant created_at;
  std::optional<Instant> purge_at;  // While trashed.
  DatasetKind dataset_kind = DatasetKind::kDelta;
  std::string collection_id;  // Empty at the top of the tree.

  bool HoldsFiles() const { return dataset_kind != DatasetKind::kDelta; }
};

std::optional<Entry> FindByName(Catalog& catalog, std::string_view name);
std::optional<Entry> FindById(Catalog& catalog, const std::string& id);

// Refuses a name that nothing has with `not_found`, and a trashed one with `trashed`. It suggests
// no other name, since it does not know who may see them; access/rights.h does.
Entry RequireLive(Catalog& catalog, std::string_view name);

Error NoSuchDataset(std::string_view name, std::string hint);

// Sorted by name.
std::vector<Entry> ListEntries(Catalog& catalog, State state);

// Records an entry that is being created.
void AddEntry(Catalog& catalog, const Entry& entry);

// Makes it live. False if another has taken its name.
[[nodiscard]] bool Activate(Catalog& catalog, const Entry& entry);

// False if it was no longer in `entry.state`.
[[nodiscard]] bool MoveEntry(Catalog& catalog, const Entry& entry, State to,
                             std::optional<Instant> purge_at = std::nullopt);

void FileEntry(Catalog& catalog, const std::string& id, const std::string& collection_id);

// With all that the catalog holds about it.
void RemoveEntry(Catalog& catalog, const std::string& id);

}  // namespace varve::catalog
