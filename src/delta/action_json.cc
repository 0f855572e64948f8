#include "delta/action_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "delta/refusals.h"

namespace varve::delta {
namespace {

constexpr int kReaderVersionWithFeatures = 3;
constexpr int kWriterVersionWithFeatures = 7;

void Expect(bool holds, std::string_view what) {
  if (!holds) throw Refusal("bad_json", fmt::format("Expected {}.", what), "Correct that value.");
}

std::string TextOrEmpty(const Json& json) { return json.is_null() ? "" : json.AsString(); }
int64_t IntOrZero(const Json& json) { return json.is_null() ? 0 : json.AsInt(); }

const std::vector<Json::Member>& MembersOf(const Json& json) {
  Expect(json.is_null() || json.kind() == Json::Kind::kObject, "an object");
  return json.members();
}

std::vector<std::string> ReadNames(const Json& json) {
  Expect(json.is_null() || json.kind() == Json::Kind::kArray, "a list of names");
  std::vector<std::string> names;
  names.reserve(json.items().size());
  for (const Json& name : json.items()) names.push_back(name.AsString());
  return names;
}

Properties ReadProperties(const Json& json) {
  Properties properties;
  for (const auto& [key, value] : MembersOf(json)) {
    if (!value.is_null()) properties[key] = value.text();
  }
  return properties;
}

int ReadProtocolVersion(const Json& json) {
  const int64_t version = json.AsInt();
  Expect(version >= 1 && std::in_range<int>(version), "a protocol version");
  return static_cast<int>(version);
}

Protocol ReadProtocol(const Json& json) {
  return {.reader_version = ReadProtocolVersion(json["minReaderVersion"]),
          .writer_version = ReadProtocolVersion(json["minWriterVersion"]),
          .reader_features = ReadNames(json["readerFeatures"]),
          .writer_features = ReadNames(json["writerFeatures"])};
}

Metadata ReadMetadata(const Json& json) {
  return {.id = TextOrEmpty(json["id"]),
          .name = TextOrEmpty(json["name"]),
          .description = TextOrEmpty(json["description"]),
          .schema = TextOrEmpty(json["schemaString"]),
          .partition_columns = ReadNames(json["partitionColumns"]),
          .configuration = ReadProperties(json["configuration"]),
          .created_ms = IntOrZero(json["createdTime"])};
}

DeletionVector ReadDeletionVector(const Json& json) {
  DeletionVector vector{.storage_type = json["storageType"].AsString(),
                        .path_or_inline = json["pathOrInlineDv"].AsString(),
                        .size_in_bytes = json["sizeInBytes"].AsInt(),
                        .cardinality = json["cardinality"].AsInt()};
  if (!json["offset"].is_null()) vector.offset = json["offset"].AsInt();
  Expect(std::ranges::all_of(std::array{vector.size_in_bytes, vector.offset.value_or(0)},
                             [](int64_t bytes) { return bytes >= 0 && bytes <= INT32_MAX; }) &&
             vector.cardinality >= 0,
         "a deletion vector's size, offset and cardinality");
  return vector;
}

DataFile ReadFile(const Json& json, std::string_view time_field) {
  DataFile file{.path = json["path"].AsString(),
                .size = IntOrZero(json["size"]),
                .modified_ms = IntOrZero(json[time_field]),
                .stats = TextOrEmpty(json["stats"]),
                .tags = ReadProperties(json["tags"])};
  Expect(!file.path.empty(), "a file's path");
  for (const auto& [column, value] : MembersOf(json["partitionValues"])) {
    Expect(value.kind() < Json::Kind::kArray, "a partition value");
    file.partition_values[column] = value.is_null() ? std::nullopt : std::optional(value.text());
  }
  if (const Json& vector = json["deletionVector"]; !vector.is_null()) {
    file.deletion_vector = ReadDeletionVector(vector);
  }
  return file;
}

bool IsDataChange(const Json& json) {
  return json["dataChange"].is_null() || json["dataChange"].AsBool();
}

Json Action(std::string_view kind, Json body) {
  Json action;
  action.Set(kind, std::move(body));
  return action;
}

Json NamesJson(const std::vector<std::string>& names) {
  return Json::Array({names.begin(), names.end()});
}

Json PropertiesJson(const Properties& properties) {
  return Json::Object({properties.begin(), properties.end()});
}

Json ProtocolAction(const Protocol& protocol) {
  Json json = Json::Object({{"minReaderVersion", protocol.reader_version},
                            {"minWriterVersion", protocol.writer_version}});
  if (protocol.reader_version >= kReaderVersionWithFeatures) {
    json.Set("readerFeatures", NamesJson(protocol.reader_features));
  }
  if (protocol.writer_version >= kWriterVersionWithFeatures) {
    json.Set("writerFeatures", NamesJson(protocol.writer_features));
  }
  return Action("protocol", std::move(json));
}

Json MetadataAction(const Metadata& metadata) {
  Json json = Json::Object({{"id", metadata.id}});
  if (!metadata.name.empty()) json.Set("name", metadata.name);
  if (!metadata.description.empty()) json.Set("description", metadata.description);
  json.Set("format", Json::Object({{"provider", "parquet"}, {"options", Json::Object()}}));
  json.Set("schemaString", metadata.schema);
  json.Set("partitionColumns", NamesJson(metadata.partition_columns));
  json.Set("configuration", PropertiesJson(metadata.configuration));
  json.Set("createdTime", metadata.created_ms);
  return Action("metaData", std::move(json));
}

Json TransactionAction(const std::string& application, int64_t version) {
  return Action("txn", Json::Object({{"appId", application}, {"version", version}}));
}

Json DeletionVectorJson(const DeletionVector& vector) {
  Json json = Json::Object(
      {{"storageType", vector.storage_type}, {"pathOrInlineDv", vector.path_or_inline}});
  if (vector.offset) json.Set("offset", *vector.offset);
  json.Set("sizeInBytes", vector.size_in_bytes);
  json.Set("cardinality", vector.cardinality);
  return json;
}

// What an `add` and a `remove` have in common.
Json FileJson(const DataFile& file, bool changes_data) {
  std::vector<Json::Member> partition_values;
  partition_values.reserve(file.partition_values.size());
  for (const auto& [column, value] : file.partition_values) {
    partition_values.emplace_back(column, value ? Json(*value) : Json());
  }
  Json json;
  json.Set("path", file.path);
  json.Set("partitionValues", Json::Object(std::move(partition_values)));
  json.Set("size", file.size);
  json.Set("dataChange", changes_data);
  if (!file.tags.empty()) json.Set("tags", PropertiesJson(file.tags));
  if (file.deletion_vector) json.Set("deletionVector", DeletionVectorJson(*file.deletion_vector));
  return json;
}

Json AddAction(const DataFile& file, bool changes_data) {
  Json json = FileJson(file, changes_data);
  json.Set("modificationTime", file.modified_ms);
  if (!file.stats.empty()) json.Set("stats", file.stats);
  return Action("add", std::move(json));
}

Json RemoveAction(const DataFile& file, bool changes_data, int64_t removed_ms) {
  Json json = FileJson(file, changes_data);
  json.Set("deletionTimestamp", removed_ms);
  json.Set("extendedFileMetadata", file.size > 0);
  return Action("remove", std::move(json));
}

}  // namespace

void ForEachActionLine(std::string_view text, std::string_view source, const ActionSink& sink) {
  bool has_action = false;
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    try {
      // The JSON parser would take a zero byte for the end of the line.
      Expect(!line.contains('\0'), "text, not zero bytes");
      sink(Json::Parse(line, "The line"));
    } catch (const Error& error) {
      if (error.code != "bad_json") throw;
      throw Damaged(source, fmt::format("cannot be read at line {}. {}", number, error.message));
    }
    has_action = true;
  }
  if (!has_action) throw Damaged(source, "is empty");
}

void ReadAction(const Json& action, Commit& commit) {
  Expect(action.kind() == Json::Kind::kObject, "an action");
  for (const auto& [kind, body] : action.members()) {
    if (body.is_null()) continue;
    if (kind == "add") {
      commit.added.push_back(ReadFile(body, "modificationTime"));
      commit.changes_data |= IsDataChange(body);
    } else if (kind == "remove") {
      commit.removed.push_back(ReadFile(body, "deletionTimestamp"));
      commit.changes_data |= IsDataChange(body);
    } else if (kind == "commitInfo") {
      commit.info = body;
    } else if (kind == "txn") {
      commit.transactions[body["appId"].AsString()] = body["version"].AsInt();
    } else if (kind == "metaData") {
      commit.metadata = ReadMetadata(body);
    } else if (kind == "protocol") {
      commit.protocol = ReadProtocol(body);
    }
  }
}

Commit ParseCommit(std::string_view text, std::string_view source) {
  Commit commit{.changes_data = false};
  ForEachActionLine(text, source, [&](const Json& action) { ReadAction(action, commit); });
  return commit;
}

std::string CommitText(const Commit& commit) {
  std::string text;
  const auto write = [&](const Json& action) {
    action.DumpTo(text);
    text += '\n';
  };
  write(Action("commitInfo", commit.info));
  if (commit.protocol) write(ProtocolAction(*commit.protocol));
  if (commit.metadata) write(MetadataAction(*commit.metadata));
  for (const auto& [application, version] : commit.transactions) {
    write(TransactionAction(application, version));
  }
  const int64_t now_ms = commit.info["timestamp"].AsInt();
  for (const DataFile& file : commit.removed) {
    write(RemoveAction(file, commit.changes_data, now_ms));
  }
  for (const DataFile& file : commit.added) write(AddAction(file, commit.changes_data));
  return text;
}

void ForEachCheckpointAction(const Snapshot& snapshot, const ActionSink& sink) {
  sink(ProtocolAction(snapshot.protocol));
  sink(MetadataAction(snapshot.metadata));
  for (const auto& [application, version] : snapshot.transactions) {
    sink(TransactionAction(application, version));
  }
  for (const DataFile& file : snapshot.files) sink(AddAction(file, false));
  for (const DataFile& file : snapshot.tombstones) {
    sink(RemoveAction(file, false, file.modified_ms));
  }
}

}  // namespace varve::delta
