#include "delta/checkpoint.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <set>

#include "delta/action_json.h"
#include "delta/features.h"
#include "delta/json_rows.h"
#include "delta/log.h"
#include "delta/parquet_reader.h"
#include "delta/parquet_writer.h"
#include "delta/paths.h"
#include "delta/refusals.h"
#include "delta/replay.h"
#include "delta/seal.h"

namespace varve::delta {
namespace {

constexpr auto kActionKinds = Spelled("protocol", "metaData", "txn", "add", "remove", "sidecar");
constexpr size_t kActionsPerBatch = 1024;

std::shared_ptr<arrow::Schema> CheckpointSchema() {
  using arrow::field;
  using arrow::struct_;
  const auto& text = arrow::utf8();
  const auto& int32 = arrow::int32();
  const auto& int64 = arrow::int64();
  const auto names = arrow::list(field("element", text));
  const auto properties = arrow::map(text, text);
  const auto path = field("path", text);
  const auto partition_values = field("partitionValues", properties);
  const auto size = field("size", int64);
  const auto data_change = field("dataChange", arrow::boolean());
  const auto deletion_vector = field(
      "deletionVector",
      struct_({field("storageType", text), field("pathOrInlineDv", text), field("offset", int32),
               field("sizeInBytes", int32), field("cardinality", int64)}));
  return arrow::schema({
      field("txn",
            struct_({field("appId", text), field("version", int64), field("lastUpdated", int64)})),
      field("add",
            struct_({path, partition_values, size, field("modificationTime", int64), data_change,
                     field("stats", text), field("tags", properties), deletion_vector})),
      field("remove", struct_({path, field("deletionTimestamp", int64), data_change,
                               field("extendedFileMetadata", arrow::boolean()), partition_values,
                               size, deletion_vector})),
      field("metaData", struct_({field("id", text), field("name", text), field("description", text),
                                 field("format", struct_({field("provider", text),
                                                          field("options", properties)})),
                                 field("schemaString", text), field("partitionColumns", names),
                                 field("configuration", properties), field("createdTime", int64)})),
      field("protocol", struct_({field("minReaderVersion", int32), field("minWriterVersion", int32),
                                 field("readerFeatures", names), field("writerFeatures", names)})),
  });
}

Json ActionAt(const arrow::RecordBatch& batch, int column, int64_t row) {
  Json body = ValueJson(*batch.column(column), row);
  if (body["stats"].is_null() && !body["stats_parsed"].is_null()) {
    body.Set("stats", body["stats_parsed"].Dump());
  }
  Json action;
  action.Set(batch.column_name(column), std::move(body));
  return action;
}

void ForEachActionRow(const Table& table, const std::string& key, Tombstones tombstones,
                      const ActionSink& sink) {
  ParquetReader reader(table, key);
  std::vector<int> wanted;
  for (int at = 0; at < std::ssize(reader.fields()); ++at) {
    const std::string& kind = reader.fields()[at]->name();
    if (kind == "remove" && tombstones == Tombstones::kNotNeeded) continue;
    if (std::ranges::contains(kActionKinds, kind)) wanted.push_back(at);
  }
  const auto is_action = [](const auto& field) {
    return std::ranges::contains(kActionKinds, field->name());
  };
  if (std::ranges::none_of(reader.fields(), is_action))
    throw Damaged(reader.location(), "is not a checkpoint");
  reader.Select(wanted);
  reader.PassOverNullRowGroups();
  try {
    while (const Batch batch = reader.Next()) {
      for (int column = 0; column < batch->num_columns(); ++column) {
        const Array actions = batch->column(column);
        for (int64_t row = 0; row < actions->length(); ++row) {
          if (actions->IsValid(row)) sink(ActionAt(*batch, column, row));
        }
      }
    }
  } catch (const Error& error) {
    if (error.code != "bad_json") throw;
    throw Damaged(reader.location(), "holds a malformed action. " + error.message);
  }
}

void ForEachAction(const Table& table, const std::string& key, Tombstones tombstones,
                   const ActionSink& sink) {
  if (!key.ends_with(".json")) return ForEachActionRow(table, key, tombstones, sink);
  const std::optional<std::string> text = table.storage->Read(key);
  if (!text) throw Damaged(table.storage->Locate(key), "is missing");
  ForEachActionLine(*text, table.storage->Locate(key), sink);
}

}  // namespace

Snapshot ReadCheckpoint(const Table& table, const Checkpoint& checkpoint, Tombstones tombstones) {
  Commit state;
  std::vector<std::string> sidecars;
  for (const std::string& key : checkpoint.keys) {
    ForEachAction(table, key, tombstones, [&](const Json& action) {
      ReadAction(action, state);
      if (const Json& sidecar = action["sidecar"]; !sidecar.is_null()) {
        sidecars.push_back(KeyOfLogged(table, sidecar["path"].AsString(), "_delta_log/_sidecars/"));
      }
    });
  }
  if (!state.protocol || !state.metadata) {
    throw Damaged(table.storage->Locate(checkpoint.keys.front()),
                  "lacks the table's protocol or metadata");
  }
  std::set<std::string_view> seen;
  for (const std::string& key : sidecars) {
    if (!seen.insert(key).second) continue;
    ForEachActionRow(table, key, tombstones,
                     [&](const Json& action) { ReadAction(action, state); });
  }
  Snapshot snapshot;
  Replay(snapshot).Apply(std::move(state));
  snapshot.version = checkpoint.version;
  return snapshot;
}

void WriteCheckpoint(const Table& table, const Snapshot& snapshot) {
  CheckWriterFeatures(snapshot.protocol);
  const std::shared_ptr<arrow::Schema> schema = CheckpointSchema();
  std::vector<Batch> batches;
  std::vector<Json> actions;
  const int64_t before_tombstones =
      2 + std::ssize(snapshot.transactions) + std::ssize(snapshot.files);
  int64_t count = 0;
  ForEachCheckpointAction(snapshot, [&](const Json& action) {
    if (actions.size() == kActionsPerBatch || count == before_tombstones) {
      batches.push_back(BatchOfObjects(schema, std::exchange(actions, {})));
    }
    actions.push_back(action);
    ++count;
  });
  batches.push_back(BatchOfObjects(schema, actions));
  const auto bytes = EncodeParquet(schema, batches, {}, before_tombstones).bytes;
  table.storage->Put(ClassicCheckpointKey(table, snapshot.version),
                     SealedCheckpoint(std::string_view(*bytes)));
  WriteCheckpointHint(table, snapshot.version, count);
}

}  // namespace varve::delta
