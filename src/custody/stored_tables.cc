#include "custody/stored_tables.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "delta/log.h"
#include "delta/log_damage.h"
#include "delta/log_files.h"

namespace varve::custody {
namespace {

using catalog::Entry;
using datasets::Action;
using datasets::Workspace;

constexpr size_t kIdLength = 36;

// From NAME-ID, or NAME-ID.GENERATION.
std::optional<Entry> EntryOfFolder(Workspace& workspace, const std::string& folder) {
  const size_t dash = folder.find('-');
  if (dash == std::string::npos || folder.size() < dash + 1 + kIdLength) return std::nullopt;
  Entry entry{.id = folder.substr(dash + 1, kIdLength)};
  if (entry.id.find_first_not_of("0123456789abcdef-") != std::string::npos) return std::nullopt;
  if (const size_t dot = folder.find('.'); dot != std::string::npos) {
    entry.generation = ParseInt(folder.substr(dot + 1)).value_or(0);
  }
  try {
    entry.name = DatasetName::Parse(folder.substr(0, dash));
  } catch (const Error&) {
    return std::nullopt;
  }
  if (TableOf(workspace, entry).folder != "tables/" + folder) return std::nullopt;
  return entry;
}

// By id, each in order of generation.
std::map<std::string, std::map<int64_t, Entry>> ListFolders(Workspace& workspace) {
  std::map<std::string, std::map<int64_t, Entry>> folders;
  for (const storage::Object& object : workspace.storage.ListAll("tables")) {
    const size_t slash = object.name.find("/_delta_log/0");
    if (slash == std::string::npos) continue;
    if (const std::optional<Entry> entry = EntryOfFolder(workspace, object.name.substr(0, slash))) {
      folders[entry->id][entry->generation] = *entry;
    }
  }
  return folders;
}

void ReadRecords(const delta::Table& table, StoredTable& stored) {
  while (const auto commit = delta::ReadCommit(table, {std::ssize(stored.records)})) {
    const Json& ours = commit->info["varve"];
    if (ours["dataset_id"].text() != stored.entry.id) {
      stored.records.emplace_back();
      continue;
    }
    stored.newest = datasets::RecordFromJson(ours);
    stored.records.emplace_back(stored.newest);
  }
}

StoredTable ReadTable(Workspace& workspace, const Entry& entry) {
  const delta::Table table = TableOf(workspace, entry);
  StoredTable stored{.entry = entry, .folder = table.folder};
  try {
    ReadRecords(table, stored);
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine || error.code == "newer_workspace") throw;
    stored.damage = error.message;
  }
  for (const delta::LogDamage& damage : delta::ListLogDamage(table)) {
    if (damage.part == delta::LogDamage::Part::kCommit) stored.damage = damage.message;
  }
  if (!stored.damage.empty()) return stored;

  const auto kinds = Spellings(catalog::DatasetKind{});
  if (stored.records.empty() || !stored.records.front() ||
      !std::ranges::contains(kinds, stored.records.front()->kind)) {
    stored.damage = "Its first commit does not say which dataset it is.";
    return stored;
  }
  stored.entry.dataset_kind = catalog::ToEnum<catalog::DatasetKind>(stored.records.front()->kind);
  stored.entry.created_at = stored.records.front()->committed_at;
  return stored;
}

// An erasure writes its own commit last.
bool IsWhole(const StoredTable& table) {
  return table.entry.generation == std::ranges::count_if(table.records, [](const auto& record) {
           return record && record->action == Action::kErase;
         });
}

}  // namespace

void ForEachStoredTable(Workspace& workspace, const std::function<void(StoredTable)>& visit) {
  for (const auto& [id, generations] : ListFolders(workspace)) {
    std::optional<StoredTable> best;
    for (const auto& [generation, entry] : generations) {
      StoredTable table = ReadTable(workspace, entry);
      // One that an erasure finished but never switched to lacks the versions that came after.
      if (!best ||
          (IsWhole(table) && table.newest.standing.version >= best->newest.standing.version)) {
        best = std::move(table);
      }
    }
    if (best->damage.empty() && !IsWhole(*best)) {
      best->damage = "It lacks the commit with which its erasure ended.";
    }
    visit(*std::move(best));
  }
}

std::optional<std::string> NoteOnUnknownTables(Workspace& workspace) {
  std::vector<std::string> folders;
  for (const auto& [id, generations] : ListFolders(workspace)) {
    const delta::Table table = TableOf(workspace, generations.rbegin()->second);
    // A purge removes the table before its entry, so the log is looked for last.
    if (!FindById(workspace.catalog, id) && delta::ListLog(table).Newest())
      folders.push_back(table.folder);
  }
  if (folders.empty()) return std::nullopt;
  return fmt::format("The catalog does not know {}, so that was passed over. Run `varve recover`.",
                     ListSome(folders));
}

}  // namespace varve::custody
