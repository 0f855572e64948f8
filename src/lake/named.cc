#include "lake/named.h"

#include "access/collections.h"
#include "access/rights.h"
#include "base/text.h"
#include "datasets/begin.h"

namespace varve::lake {

using datasets::Session;

Address Address::Parse(std::string_view text) {
  if (text.ends_with('/')) text.remove_suffix(1);
  const size_t slash = text.find('/');
  return {Lower(text.substr(0, slash)),
          std::string(slash == std::string_view::npos ? "" : text.substr(slash + 1))};
}

Heading HeadingOf(const Session& session, const catalog::Entry& entry) {
  const access::Principal& asker = session.principal;
  const access::Tree tree(session.workspace.catalog, asker);
  return {entry.name.ToString(),
          entry.id,
          entry.kind,
          MetadataOf(session.workspace, entry).metadata,
          tree.PathOf(entry.collection_id),
          entry.owner,
          entry.created_at,
          entry.purge_at,
          asker.under_policy.contains(entry.id),
          HeldOn(asker, entry).List()};
}

std::vector<catalog::Entry> EntriesInPlace(catalog::Catalog& catalog) {
  std::vector<catalog::Entry> entries;
  for (const catalog::Row& row :
       catalog.Run("SELECT id FROM sources UNION ALL SELECT id FROM outlines")) {
    const std::optional<catalog::Entry> entry = catalog::FindById(catalog, row.Text(0));
    if (entry && entry->state == catalog::State::kLive) entries.push_back(*entry);
  }
  std::ranges::sort(entries, {}, &catalog::Entry::name);
  return entries;
}

std::vector<catalog::Entry> PageOfEntries(
    const Session& session, const Shelving& shelving, catalog::NextCursor& next_cursor,
    const std::function<bool(const catalog::Entry&)>& is_wanted) {
  std::vector<catalog::Entry> entries = catalog::EntriesAfter(
      session.workspace.catalog,
      {shelving.trash ? catalog::State::kTrashed : catalog::State::kLive, false},
      shelving.paging.cursor.value_or(""), shelving.paging.Size(SIZE_MAX - 1) + 1,
      [&](const catalog::Entry& entry) {
        return Sees(session.principal, entry) && is_wanted(entry);
      });
  next_cursor = KeepPage(entries, shelving.paging,
                         [](const catalog::Entry& entry) { return entry.name.ToString(); });
  return entries;
}

catalog::Entry EntryToSave(const Session& session, const DatasetName& name,
                           const std::string& collection, catalog::Kind kind) {
  catalog::Entry entry = datasets::EntryToWrite(session, name, collection);
  if (entry.state == catalog::State::kLive) RequireKind(entry, kind);
  entry.kind = kind;
  return entry;
}

void SaveEntry(const Session& session, const catalog::Entry& entry,
               const std::function<void()>& store) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const bool is_new = entry.state == catalog::State::kCreating;
  catalog.Establish();
  catalog.Transact([&] {
    if (is_new) datasets::Register(session, entry);
    store();
    if (is_new && !catalog::Activate(catalog, entry)) {
      throw Refusal("name_taken", "The name " + entry.name.ToString() + " has just been taken.",
                    "Choose another.");
    }
  });
}

Json OutlineOf(catalog::Catalog& catalog, const catalog::Entry& entry) {
  const auto rows = catalog.Run("SELECT outline FROM outlines WHERE id = $1", {entry.id});
  return rows.empty() ? Json::Object() : Json::Parse(rows.front().Text(0), "An outline");
}

void StoreOutline(catalog::Catalog& catalog, const catalog::Entry& entry, const Json& outline) {
  catalog.Run("INSERT INTO outlines VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET outline = $2",
              {entry.id, outline.Dump()});
}

}  // namespace varve::lake
