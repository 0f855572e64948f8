#include "trino/registration.h"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <set>

#include "base/calendar.h"
#include "base/text.h"
#include "delta/deletion_vector.h"
#include "delta/log.h"
#include "delta/paths.h"
#include "delta/schema.h"
#include "engine/sql_text.h"

namespace varve::trino {
namespace {

using engine::QuoteName;
using engine::QuoteText;

constexpr std::string_view kFolder = "trino";
constexpr std::string_view kWayUp = "../../../";  // From trino/ID/NAME.

constexpr int64_t kLeftoverMicros = kMicrosPerDay;
constexpr std::chrono::seconds kTimeToTidy{30};

// A step that is cancelled might still land after the tidying, so it gets this long to end first.
constexpr std::chrono::seconds kGrace{5};
constexpr size_t kMostWordsBytes = 1'000;

void ReplaceAll(std::string& text, std::string_view part, std::string_view with) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + with.size()))
    text.replace(at, part.size(), with);
}

std::string FolderOf(const std::string& id) { return fmt::format("{}/{}", kFolder, id); }
std::string SchemaOf(const std::string& id) { return "varve_" + id; }

std::string SchemaName(const Cluster& cluster, const std::string& id) {
  return QuoteName(cluster.catalog()) + "." + QuoteName(SchemaOf(id));
}

// What comes before a key in its location.
std::string RootOf(const storage::Storage& storage) {
  std::string root = storage.Locate(kFolder);
  root.resize(root.size() - kFolder.size());
  return root;
}

// Trino takes no absolute paths in a log, and resolves `..` in a bucket only under this scheme.
std::string UriOf(const storage::Storage& storage, const std::string& key) {
  const std::string location = storage.Locate(key);
  return storage.IsFolder() ? "file://" + location : "s3a" + location.substr(location.find(':'));
}

// Says what `then` does, once that time has passed.
std::function<bool()> After(std::chrono::seconds wait, std::function<bool()> then) {
  return [due = std::chrono::steady_clock::now() + wait, then = std::move(then)] {
    return then && std::chrono::steady_clock::now() > due && then();
  };
}

Statement Start(const Setting& setting, const std::string& sql,
                const std::function<bool()>& abandoned) {
  const auto refuse = [&setting](const Json& error) {
    return Failure(WordsOf(error, setting.storage) + ".");
  };
  return {setting.cluster, sql, refuse, abandoned};
}

std::function<bool()> WhenTidyingDrags() {
  return After(kTimeToTidy, [] { return true; });
}

// A table that is not there is as good as unregistered.
void Unregister(const Setting& setting, const std::string& id, const std::string& table) {
  bool is_absent = false;
  const auto refuse = [&](const Json& error) {
    is_absent = error["errorName"].text().ends_with("NOT_FOUND");
    return Failure(WordsOf(error, setting.storage) + ".");
  };
  const std::string sql =
      fmt::format("CALL {}.system.unregister_table({}, {})", QuoteName(setting.cluster.catalog()),
                  QuoteText(SchemaOf(id)), QuoteText(table));
  try {
    Statement(setting.cluster, sql, refuse, WhenTidyingDrags()).Finish();
  } catch (const Error&) {
    if (!is_absent) throw;
  }
}

// DROP TABLE and CASCADE could delete files. The folder goes last, since it is the record.
void Remove(const Setting& setting, const std::string& id, const std::vector<std::string>& tables) {
  for (const std::string& table : tables) Unregister(setting, id, table);
  Start(setting, "DROP SCHEMA IF EXISTS " + SchemaName(setting.cluster, id), WhenTidyingDrags())
      .Finish();
  setting.storage.RemoveFolder(FolderOf(id));
}

std::string ZonelessSchema(Columns columns) {
  for (Column& column : columns) column.required = false;
  std::string schema = delta::SchemaString(columns);
  ReplaceAll(schema, R"("type":"timestamp")", R"("type":"timestamp_ntz")");
  ReplaceAll(schema, R"("elementType":"timestamp")", R"("elementType":"timestamp_ntz")");
  return schema;
}

// From the runs of Binding::deleted_rows.
std::vector<int64_t> DeletedPositions(std::string_view runs) {
  std::vector<int64_t> positions;
  int64_t next = 0;
  bool are_deleted = false;
  for (const std::string& run : Split(Trim(runs), ' ')) {
    const int64_t end = next + ParseInt(run).value_or(0);
    for (; are_deleted && next < end; ++next) positions.push_back(next);
    next = end;
    are_deleted = !are_deleted;
  }
  return positions;
}

}  // namespace

Registration::Registration(Setting setting)
    : setting_(std::move(setting)), id_(NewUuid(setting_.random)) {
  std::erase(id_, '-');
}

Registration::~Registration() {
  if (tables_.empty()) return;
  try {
    Remove(setting_, id_, tables_);
  } catch (const std::exception&) {
    return;
  }
}

std::string Registration::NameOf(const std::string& table) const {
  return SchemaName(setting_.cluster, id_) + "." + QuoteName(table);
}

void Registration::Register(const std::vector<std::string>& tables,
                            const engine::Bindings& bindings,
                            const std::function<bool()>& abandoned) {
  if (tables.empty()) return;
  // Nothing is written for a Trino that is down, and no schema is made before it is on record.
  Statement creating = Start(setting_, "CREATE SCHEMA " + SchemaName(setting_.cluster, id_),
                             After(kGrace, abandoned));
  tables_ = tables;
  for (const std::string& table : tables) WriteLog(table, bindings.at(table));
  creating.Finish();
  for (const std::string& table : tables) {
    const std::string sql = fmt::format(
        "CALL {}.system.register_table({}, {}, {})", QuoteName(setting_.cluster.catalog()),
        QuoteText(SchemaOf(id_)), QuoteText(table),
        QuoteText(UriOf(setting_.storage, FolderOf(id_) + "/" + table)));
    Start(setting_, sql, After(kGrace, abandoned)).Finish();
  }
}

void Registration::WriteLog(const std::string& table, const engine::Binding& binding) {
  const delta::Table everything{&setting_.storage};
  const delta::Table own{&setting_.storage, FolderOf(id_) + "/" + table};
  const std::string root = RootOf(setting_.storage);
  const std::string uuid = NewUuid(setting_.random);
  const int64_t now_ms = setting_.clock().micros / 1'000;
  delta::Commit commit{
      .info = Json::Object({{"timestamp", now_ms}, {"txnId", uuid}}),
      .protocol = delta::Protocol{3, 7, {"timestampNtz"}, {"timestampNtz"}},
      .metadata = delta::Metadata{
          .id = uuid, .schema = ZonelessSchema(binding.columns), .created_ms = now_ms}};
  for (size_t i = 0; i < binding.parquet_paths.size(); ++i) {
    const std::string& path = binding.parquet_paths[i];
    Invariant(path.starts_with(root), "a dataset's file lies in the workspace's storage");
    delta::DataFile file{.path = delta::PercentEncode(path.substr(root.size())),
                         .size = binding.file_bytes.at(i),
                         .modified_ms = now_ms};
    if (const auto runs = binding.deleted_rows.find(path); runs != binding.deleted_rows.end())
      file = delta::WithDeletedRows(everything, std::move(file), DeletedPositions(runs->second));
    file.path.insert(0, kWayUp);
    commit.added.push_back(std::move(file));
  }
  // Trino looks for vectors only beside the log.
  if (!binding.deleted_rows.empty()) {
    commit.protocol = delta::WithDeletionVectors(*commit.protocol);
    delta::EnableDeletionVectors(true, *commit.metadata);
    delta::StoreVectors(own, uuid, commit.added);
  }
  if (delta::WriteCommit(own, LogVersion{0}, commit) != delta::CommitOutcome::kLanded)
    throw Failure("storage did not confirm the list of files to read.");
}

void RemoveLeftovers(const Setting& setting) {
  std::map<std::string, std::set<std::string>> tables_by_id;
  for (const storage::Object& object : setting.storage.ListAll(kFolder)) {
    const std::vector<std::string> parts = Split(object.name, '/');
    if (parts.size() > 2 && setting.clock().micros - object.modified.micros > kLeftoverMicros)
      tables_by_id[parts[0]].insert(parts[1]);
  }
  for (const auto& [id, tables] : tables_by_id) {
    try {
      Remove(setting, id, {tables.begin(), tables.end()});
    } catch (const Error& error) {
      if (error.code == "cancelled") return;
      if (!IsUnavailable(error)) throw;
    }
  }
}

std::string WordsOf(const Json& error, const storage::Storage& storage) {
  std::string words = error["message"].text();
  const size_t after_place = words.find(": ");
  if (words.starts_with("line ") && after_place != std::string::npos)
    words.erase(0, after_place + 2);
  const std::string root = RootOf(storage);
  ReplaceAll(words, storage.IsFolder() ? root : root.substr(root.find(':')), "");
  std::ranges::replace(words, '\n', ' ');
  if (words.ends_with('.')) words.pop_back();
  return Shorten(words, kMostWordsBytes);
}

}  // namespace varve::trino
