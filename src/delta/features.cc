#include "delta/features.h"

#include <fmt/format.h>

#include <algorithm>

#include <array>
#include "base/text.h"
#include "delta/log.h"
#include "delta/refusals.h"
#include "delta/stored_field.h"

namespace varve::delta {
namespace {

constexpr int kNewestReaderVersion = 3;
constexpr int kNewestWriterVersion = 7;
constexpr std::string_view kVectorsProperty = "delta.enableDeletionVectors";

// What writer versions implied before protocols listed their features, and from which version on.
constexpr auto kImpliedFeatures =
    std::to_array<std::pair<std::string_view, int>>({{"appendOnly", 2},
                                                     {"invariants", 2},
                                                     {"checkConstraints", 3},
                                                     {"changeDataFeed", 4},
                                                     {"generatedColumns", 4},
                                                     {"columnMapping", 5},
                                                     {"identityColumns", 6}});

constexpr auto kReaderFeatures =
    Spelled("columnMapping", "deletionVectors", "timestampNtz", "typeWidening",
            "typeWidening-preview", "v2Checkpoint", "vacuumProtocolCheck");

// Listing one of these asks nothing of a writer until the table's metadata puts it to use.
constexpr auto kWriterFeatures =
    Spelled("appendOnly", "changeDataFeed", "checkConstraints", "columnMapping", "deletionVectors",
            "generatedColumns", "identityColumns", "invariants", "timestampNtz", "v2Checkpoint",
            "vacuumProtocolCheck");

void RefuseUnknown(std::span<const std::string> features, std::span<const std::string_view> known,
                   std::string_view verb) {
  std::vector<std::string> unknown;
  for (const std::string& feature : features) {
    if (!std::ranges::contains(known, feature)) unknown.push_back(Shorten(feature));
  }
  if (!unknown.empty()) throw Unsupported(verb, ListSome(unknown));
}

bool IsEnabled(const Metadata& metadata, std::string_view property) {
  const auto entry = metadata.configuration.find(property);
  return entry != metadata.configuration.end() && EqualIgnoringCase(entry->second, "true");
}

// Looks through a type, and the types within it, for a rule in a field's metadata.
void RefuseColumnRules(const Json& type) {
  for (const Json& field : type["fields"].items()) {
    for (const auto& [key, value] : field["metadata"].members()) {
      if (key == "delta.invariants") throw Unsupported("write to", "invariants");
      if (key == "delta.generationExpression") throw Unsupported("write to", "generatedColumns");
      if (key.starts_with("delta.identity.")) throw Unsupported("write to", "identityColumns");
    }
    RefuseColumnRules(field["type"]);
  }
  for (const std::string_view part : {"elementType", "keyType", "valueType"}) {
    if (!type[part].is_null()) RefuseColumnRules(type[part]);
  }
}

}  // namespace

void CheckReadable(const Protocol& protocol) {
  if (protocol.reader_version > kNewestReaderVersion) {
    throw Unsupported("read", fmt::format("reader version {}", protocol.reader_version));
  }
  RefuseUnknown(protocol.reader_features, kReaderFeatures, "read");
}

void CheckWriterFeatures(const Protocol& protocol) {
  if (protocol.writer_version > kNewestWriterVersion) {
    throw Unsupported("write to", fmt::format("writer version {}", protocol.writer_version));
  }
  RefuseUnknown(protocol.writer_features, kWriterFeatures, "write to");
}

void CheckWritable(const Snapshot& snapshot, bool removes_rows) {
  const Metadata& metadata = snapshot.metadata;
  CheckReadable(snapshot.protocol);
  CheckWriterFeatures(snapshot.protocol);
  if (!metadata.partition_columns.empty()) throw Unsupported("write to", "partitions");
  if (MappingOf(snapshot) != ColumnMapping::kNone) throw Unsupported("write to", "columnMapping");
  for (const auto& [key, value] : metadata.configuration) {
    if (Lower(key).starts_with("delta.constraints.")) {
      throw Unsupported("write to", fmt::format("checkConstraints ({})", Shorten(key)));
    }
  }
  if (!metadata.schema.empty()) RefuseColumnRules(ParseSchemaJson(metadata));
  if (!removes_rows) return;
  if (IsEnabled(metadata, "delta.appendOnly")) {
    throw Unsupported("change or remove rows of", "appendOnly");
  }
  // Without change files, the feed would show each untouched row of a rewritten file as changed.
  if (IsEnabled(metadata, "delta.enableChangeDataFeed")) {
    throw Unsupported("change or remove rows of", "changeDataFeed");
  }
}

bool DeletionVectorsEnabled(const Metadata& metadata) {
  return IsEnabled(metadata, kVectorsProperty);
}

void EnableDeletionVectors(bool enabled, Metadata& metadata) {
  if (enabled == DeletionVectorsEnabled(metadata)) return;
  metadata.configuration[std::string(kVectorsProperty)] = enabled ? "true" : "false";
}

Protocol WithDeletionVectors(Protocol protocol) {
  if (protocol.reader_version == 2) protocol.reader_features = {"columnMapping"};
  for (const auto& [feature, since] : kImpliedFeatures) {
    if (protocol.writer_version >= since && protocol.writer_version < kNewestWriterVersion) {
      protocol.writer_features.emplace_back(feature);
    }
  }
  for (auto* features : {&protocol.reader_features, &protocol.writer_features}) {
    if (!std::ranges::contains(*features, "deletionVectors"))
      features->emplace_back("deletionVectors");
  }
  protocol.reader_version = kNewestReaderVersion;
  protocol.writer_version = kNewestWriterVersion;
  return protocol;
}

Properties KeepHistoryProperties() {
  // The one spelling that both Spark and the Rust kernel accept.
  const std::string century = "interval 36500 days";
  return {{"delta.enableExpiredLogCleanup", "false"},
          {"delta.logRetentionDuration", century},
          {"delta.deletedFileRetentionDuration", century}};
}

}  // namespace varve::delta
