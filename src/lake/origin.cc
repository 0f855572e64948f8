#include "lake/origin.h"

#include <fmt/format.h>

#include <set>

#include "base/binding.h"
#include "base/checksum.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "connectors/connections.h"

namespace varve::lake {
namespace {

using connectors::Depth;
using connectors::StoredFile;

constexpr std::string_view kDeltaLog = "_delta_log";

// With more, one listing costs less than asking for each.
constexpr size_t kFilesFoundSingly = 16;

// A slash in a name would part a path.
std::string Escaped(std::string_view name) {
  return Join(Split(Join(Split(name, '%'), "%25"), '/'), "%2F");
}

std::string Unescaped(std::string name) {
  for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1))
    name.replace(at, 3, name.compare(at, 3, "%2F") == 0 ? "/" : "%");
  return name;
}

// The folder of the Delta table whose log this is part of.
std::optional<std::string_view> DeltaTableOf(std::string_view path) {
  const size_t at = path.find(kDeltaLog);
  if (at == std::string_view::npos || (at > 0 && path[at - 1] != '/')) return std::nullopt;
  const std::string_view rest = path.substr(at + kDeltaLog.size());
  if (!rest.empty() && !rest.starts_with('/')) return std::nullopt;
  return path.substr(0, at == 0 ? 0 : at - 1);
}

bool IsBelowAny(std::string_view path, const std::set<std::string, std::less<>>& folders) {
  while (!path.empty()) {
    path = ParentOf(path);
    if (folders.contains(path)) return true;
  }
  return false;
}

// Each ends with a slash.
std::vector<std::string> OwnPlaces(const datasets::Workspace& workspace) {
  std::vector<std::string> places = {workspace.folder / ""};
  if (!workspace.storage.IsFolder()) places.push_back(workspace.storage.Locate("") + "/");
  const std::string exports =
      FindFact(workspace.catalog, catalog::Fact::kExportsFolder).value_or("");
  if (!exports.empty()) places.push_back(std::filesystem::weakly_canonical(exports) / "");
  return places;
}

}  // namespace

Origin::Origin(const Session& session, const connectors::Endpoint& endpoint) {
  const connectors::Location& location = endpoint.location;
  if (IsDatabase(location.protocol)) {
    database_ = connectors::OpenDatabase(endpoint);
  } else {
    files_ = connectors::OpenFileStore(endpoint);
  }
  const bool is_bucket = location.protocol == connectors::Protocol::kS3;
  if (!is_bucket && !location.path.starts_with('/')) return;
  // The workspace's files hold every dataset's rows, whoever may read them.
  const std::string root =
      is_bucket ? BucketRoot(location) : (std::filesystem::path(location.path) / "").string();
  for (const std::string& own : OwnPlaces(session.workspace)) {
    if (root.starts_with(own)) {
      throw Refusal("path_not_allowed",
                    "A source cannot lie in the workspace, or among its exports.",
                    "Keep its files somewhere else.");
    }
    if (own.starts_with(root)) own_folders_.push_back(own.substr(root.size()));
  }
}

Origin::Origin(const Session& session, const Source& source)
    : Origin(session, connectors::Open(session.Connecting(),
                                       connectors::ConnectionById(session.workspace.catalog,
                                                                  source.connection_id))) {}

void Origin::CheckAnswers() {
  if (database_) {
    database_->Relations();
    return;
  }
  struct Answered : std::exception {};
  try {
    files_->List("", Depth::kOneFolder, [](const StoredFile&) { throw Answered(); });
  } catch (const Answered&) {
    return;
  }
}

std::vector<Listed> Origin::List(const std::string& folder, Depth depth) {
  return files_ ? ListFiles(folder, depth) : ListTables(folder, depth);
}

std::vector<Listed> Origin::ListFiles(const std::string& folder, Depth depth) {
  std::vector<Listed> found;
  std::set<std::string, std::less<>> tables;
  files_->List(folder, depth, [&](const StoredFile& file) {
    for (const std::string& own : own_folders_) {
      if ((file.path + "/").starts_with(own)) return;
    }
    if (const auto table = DeltaTableOf(file.path)) tables.emplace(*table);
    if (connectors::IsLitter(file.path)) return;
    found.push_back({file.path, file.is_folder ? ResourceKind::kFolder : ResourceKind::kFile,
                     static_cast<int64_t>(file.size), file.modified_at, file.stamp});
  });
  if (tables.empty()) return found;
  std::erase_if(found, [&](const Listed& file) { return IsBelowAny(file.path, tables); });
  for (const std::string& table : tables) {
    if (IsBelowAny(table, tables) || connectors::IsLitter(table)) continue;
    found.push_back({.path = table == folder ? connectors::JoinPath(table, kDeltaLog) : table,
                     .kind = ResourceKind::kTable,
                     .stamp = "delta"});
  }
  return found;
}

std::vector<Listed> Origin::ListTables(const std::string& folder, Depth depth) {
  std::vector<Listed> found;
  std::set<std::string> schemas;
  for (const connectors::Relation& relation : database_->Relations()) {
    const std::string schema = Escaped(relation.schema);
    if (depth == Depth::kOneFolder && schema != folder) {
      if (folder.empty() && schemas.insert(schema).second)
        found.push_back({schema, ResourceKind::kDatabase});
      continue;
    }
    Listed& table =
        found.emplace_back(connectors::JoinPath(schema, Escaped(relation.name)),
                           relation.is_view ? ResourceKind::kView : ResourceKind::kTable);
    try {
      const Columns columns = database_->Describe("SELECT *" + From(table.path));
      table.stamp =
          fmt::format("{}-{}", Checksum(ToJson(columns).Dump()), CountRecords(table.path));
    } catch (const Error& error) {
      if (StopsScan(error)) throw;  // Else it has no stamp, and reading it will tell why.
    }
  }
  return found;
}

void Origin::Restamp(std::span<Resource> files) {
  std::vector<bool> found(files.size());
  const auto take = [&](const StoredFile& now) {
    const auto file = std::ranges::lower_bound(files, now.path, {}, &Resource::path);
    if (file == files.end() || file->path != now.path) return;
    file->stamp = now.stamp;
    file->bytes = static_cast<int64_t>(now.size);
    found[file - files.begin()] = true;
  };
  if (files.size() > kFilesFoundSingly) {
    std::string_view shared = files.front().folder;
    while (!shared.empty() && !files.back().path.starts_with(std::string(shared) + "/"))
      shared = ParentOf(shared);
    files_->List(std::string(shared), Depth::kAllBelow, take);
  } else {
    for (const Resource& file : files) {
      if (const std::optional<StoredFile> now = files_->Find(file.path)) take(*now);
    }
  }
  for (size_t i = 0; i < files.size(); ++i) {
    if (!found[i]) throw SourceChanged(files[i].path + " has gone");
  }
}

formats::Input Origin::Fetch(const Resource& resource) {
  if (database_) {
    return connectors::AnswerAsInput(database_, "SELECT *" + From(resource.path), resource.path);
  }
  if (resource.kind == ResourceKind::kTable) {
    throw Refusal("delta_table", "It is a Delta table, whose files also hold deleted rows.",
                  "Bring it in with `varve adopt`.");
  }
  return files_->Fetch({.path = resource.path,
                        .size = static_cast<uint64_t>(resource.bytes),
                        .stamp = resource.stamp});
}

int64_t Origin::CountRecords(const std::string& table_path) {
  const auto rows = database_->Ask("SELECT count(*)" + From(table_path));
  return ParseInt(rows.at(0).at(0).value_or("")).value_or(0);
}

std::string Origin::From(const std::string& table_path) {
  return " FROM " + database_->Quote({Unescaped(std::string(ParentOf(table_path))),
                                      Unescaped(table_path.substr(table_path.rfind('/') + 1))});
}

void ReadExactly(formats::Reader& reader, const Columns& columns, const std::string& name,
                 const std::function<bool(const Batch&)>& take) {
  formats::BlockStream stream = reader.Read(columns);
  while (Task<formats::Block> task = stream()) {
    const formats::Block block = task();
    if (block.faults.empty()) {
      if (!take(block.batch)) return;
      continue;
    }
    const formats::Fault& fault = block.faults.front();
    throw Refusal("bad_rows",
                  fmt::format("{}, line {}: {}\"{}\" {}.", name, block.lines.at(fault.row),
                              fault.column ? "in " + columns[*fault.column].name + ", " : "",
                              Shorten(fault.value), fault.detail),
                  "Fix the file, or scan its source again if it has changed.");
  }
}

void CheckReadOptions(const formats::ReadOptions& options) {
  std::string_view example = "name\nvalue\n";
  const formats::Input input = formats::Spool("A file", [&](std::span<char> buffer) {
    return std::exchange(example, "").copy(buffer.data(), buffer.size());
  });
  try {
    const formats::Reader reader({input}, options, {}, {});
  } catch (const Error& error) {
    if (error.blame != Blame::kRefused || error.code == "bad_zone") throw;
  }
}

bool Origin::StopsScan(const Error& error) {
  if (error.code == "source_unreachable") CheckAnswers();
  return error.code == "cancelled" || error.code == "disk_full";
}

Error SourceChanged(std::string_view what) {
  return Refusal("source_changed", fmt::format("{} since the last scan.", what),
                 "Scan its source again, with `varve sources scan`.");
}

}  // namespace varve::lake
