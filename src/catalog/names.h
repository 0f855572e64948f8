// The one table of names, and each named thing's place in its life.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/names.h"
#include "catalog/catalog.h"

namespace varve::catalog {

enum class Kind {
  kDataset,
  kView,
  kMetric,
  kEntity,
  kLink,
  kSource,
  kVirtualFolder,
  kLinked,
  kDataObject
};
constexpr auto Spellings(Kind) {
  return Spelled("dataset", "view", "metric", "entity", "link", "source", "virtual_folder",
                 "linked", "data_object");
}

// What a dataset holds: rows, any files, one file of SQL or Python, a query's answer, or rows from
// a topic or an API. It never changes.
enum class DatasetKind { kDelta, kObject, kCode, kDerived, kKafka, kRest };
constexpr auto Spellings(DatasetKind) {
  return Spelled("delta", "object", "code", "derived", "kafka", "rest");
}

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

  std::string parent_id;    // A metric's dataset, whose place and grants it has.
  bool is_private = false;  // It inherits no grant but an admin's, until it is moved.
  int64_t generation = 0;   // Counts the erasures, each of which gave it a new table.

  bool HoldsFiles() const {
    return dataset_kind == DatasetKind::kObject || dataset_kind == DatasetKind::kCode;
  }
  bool IsDerived() const { return dataset_kind == DatasetKind::kDerived; }

  // Whether it is built on others, and so has a definition.
  bool IsDefined() const { return (kind != Kind::kDataset && !StaysInPlace()) || IsDerived(); }

  // Whether it stands for data that varve catalogs and does not hold.
  bool StaysInPlace() const { return kind >= Kind::kSource; }
};

// "view", or "derived dataset".
std::string_view NounFor(const Entry& entry);

// Refuses with `wrong_kind`.
void RequireKind(const Entry& entry, Kind kind);

std::optional<Entry> FindByName(Catalog& catalog, std::string_view name);
std::optional<Entry> FindById(Catalog& catalog, const std::string& id);

// Refuses a name that nothing has with `not_found`, and a trashed one with `trashed`. It suggests
// no other name, since it does not know who may see them; access/rights.h does.
Entry RequireLive(Catalog& catalog, std::string_view name);

Error NoSuchDataset(std::string_view name, std::string hint);

// Sorted by name.
std::vector<Entry> ListEntries(Catalog& catalog, State state);

struct Shelf {
  State state;
  bool of_datasets;  // Or of all other kinds.
};

// By name, the first `most` after `after` that are wanted. It reads no further than it must.
std::vector<Entry> EntriesAfter(Catalog& catalog, Shelf shelf, std::string after, size_t most,
                                const std::function<bool(const Entry&)>& is_wanted);

// Notes that the words by which it is found have changed.
void MarkForSearch(Catalog& catalog, const std::string& id);

// Records an entry that is being created.
void AddEntry(Catalog& catalog, const Entry& entry);

// Makes it live. False if another has taken its name.
[[nodiscard]] bool Activate(Catalog& catalog, const Entry& entry);

// False if it was no longer in `entry.state`.
[[nodiscard]] bool MoveEntry(Catalog& catalog, const Entry& entry, State to,
                             std::optional<Instant> purge_at = std::nullopt);

// With its metrics. It is private no longer.
void FileEntry(Catalog& catalog, const std::string& id, const std::string& collection_id);

// With all that the catalog holds about it.
void RemoveEntry(Catalog& catalog, const std::string& id);

}  // namespace varve::catalog
