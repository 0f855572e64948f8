#include "catalog/names.h"

#include <fmt/format.h>

#include "base/text.h"

namespace varve::catalog {
namespace {

std::vector<Entry> Select(Catalog& catalog, std::string_view rest,
                          const std::vector<Value>& parameters) {
  std::vector<Entry> entries;
  const std::string sql = fmt::format(
      "SELECT id, name, kind, state, owner, created_at, purge_at, dataset_kind, collection_id, "
      "parent_id, is_private, generation FROM "
      "names {}",
      rest);
  for (const Row& row : catalog.Run(sql, parameters)) {
    entries.push_back({
        .id = row.Text(0),
        .name = DatasetName::Parse(row.Text(1)),
        .kind = ToEnum<Kind>(row.Text(2)),
        .state = ToEnum<State>(row.Text(3)),
        .owner = row.Text(4),
        .created_at = {row.Integer(5)},
        .purge_at = row.IsNull(6) ? std::nullopt : std::optional(Instant{row.Integer(6)}),
        .dataset_kind = ToEnum<DatasetKind>(row.Text(7)),
        .collection_id = row.Text(8),
        .parent_id = row.Text(9),
        .is_private = row.Integer(10) != 0,
        .generation = row.Integer(11),
    });
  }
  return entries;
}

std::string_view NounOf(Kind kind) {
  if (kind == Kind::kVirtualFolder) return "virtual folder";
  if (kind == Kind::kLinked) return "linked dataset";
  return kind == Kind::kDataObject ? "data object" : Spelling(kind);
}

// The word before `show`.
std::string_view CommandsOf(const Entry& entry) {
  if (entry.kind == Kind::kSource) return "sources ";
  if (entry.StaysInPlace()) return "resources ";
  return entry.IsDefined() ? "models " : "";
}

std::optional<Entry> First(std::vector<Entry> entries) {
  if (entries.empty()) return std::nullopt;
  return std::move(entries.front());
}

}  // namespace

std::optional<Entry> FindByName(Catalog& catalog, std::string_view name) {
  return First(
      Select(catalog, "WHERE name = $1 AND state IN ('live', 'trashed')", {std::string(name)}));
}

std::optional<Entry> FindById(Catalog& catalog, const std::string& id) {
  return First(Select(catalog, "WHERE id = $1", {id}));
}

Entry RequireLive(Catalog& catalog, std::string_view name) {
  std::optional<Entry> entry = FindByName(catalog, name);
  if (entry && entry->state == State::kLive) return std::move(*entry);
  if (entry) {
    throw Refusal("trashed", fmt::format("{} is in the trash, and keeps its name there.", name),
                  fmt::format("Bring it back with `varve untrash {0}`, or end it and free the name "
                              "with `varve purge {0}`.",
                              name));
  }
  throw NoSuchDataset(name, "`varve list` shows the datasets.");
}

Error NoSuchDataset(std::string_view name, std::string hint) {
  return Refusal("not_found", fmt::format("There is no dataset called {}.", Shorten(name)),
                 std::move(hint));
}

std::vector<Entry> ListEntries(Catalog& catalog, State state) {
  return Select(catalog, "WHERE state = $1 ORDER BY name", {ToValue(state)});
}

std::vector<Entry> EntriesAfter(Catalog& catalog, Shelf shelf, std::string after, size_t most,
                                const std::function<bool(const Entry&)>& is_wanted) {
  const std::string rest =
      fmt::format("WHERE state = $1 AND kind {} 'dataset' AND name > $2 ORDER BY name LIMIT 128",
                  shelf.of_datasets ? "=" : "<>");
  std::vector<Entry> entries;
  while (entries.size() < most) {
    std::vector<Entry> some = Select(catalog, rest, {ToValue(shelf.state), after});
    if (some.empty()) break;
    after = some.back().name.ToString();
    for (Entry& entry : some) {
      if (entries.size() < most && is_wanted(entry)) entries.push_back(std::move(entry));
    }
  }
  return entries;
}

std::string_view NounFor(const Entry& entry) {
  return entry.IsDerived() ? "derived dataset" : NounOf(entry.kind);
}

void RequireKind(const Entry& entry, Kind kind) {
  if (entry.kind == kind) return;
  const auto a = [](std::string_view noun) {
    return fmt::format("{} {}", noun.starts_with('e') ? "an" : "a", noun);
  };
  throw Refusal("wrong_kind",
                fmt::format("{} is {}, not {}.", entry.name, a(NounFor(entry)), a(NounOf(kind))),
                fmt::format("See it with `varve {}show {}`.", CommandsOf(entry), entry.name));
}

void MarkForSearch(Catalog& catalog, const std::string& id) {
  catalog.Run("UPDATE names SET unindexed_changes = unindexed_changes + 1 WHERE id = $1", {id});
}

void AddEntry(Catalog& catalog, const Entry& entry) {
  catalog.Establish();
  catalog.Run("INSERT INTO names VALUES ($1, $2, $3, $4, $5, $6, NULL, $7, $8, $9, $10, 1, $11)",
              {entry.id, entry.name.ToString(), ToValue(entry.kind), ToValue(State::kCreating),
               entry.owner, entry.created_at.micros, ToValue(entry.dataset_kind),
               entry.collection_id, entry.parent_id, int64_t{entry.is_private}, entry.generation});
}

bool Activate(Catalog& catalog, const Entry& entry) {
  bool won = false;
  catalog.Transact([&] {
    won = !FindByName(catalog, entry.name.ToString()) && MoveEntry(catalog, entry, State::kLive);
  });
  return won;
}

bool MoveEntry(Catalog& catalog, const Entry& entry, State to, std::optional<Instant> purge_at) {
  return !catalog
              .Run(
                  "UPDATE names SET state = $1, purge_at = $2 WHERE id = $3 AND state = $4 "
                  "RETURNING id",
                  {ToValue(to), purge_at ? Value(purge_at->micros) : Value(), entry.id,
                   ToValue(entry.state)})
              .empty();
}

void FileEntry(Catalog& catalog, const std::string& id, const std::string& collection_id) {
  catalog.Run("UPDATE names SET collection_id = $2, is_private = 0 WHERE id = $1 OR parent_id = $1",
              {id, collection_id});
}

void RemoveEntry(Catalog& catalog, const std::string& id) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM grants WHERE place_id = $1", {id});
    catalog.Run("DELETE FROM names WHERE id = $1", {id});
  });
}

}  // namespace varve::catalog
