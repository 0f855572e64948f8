#include "sync/events.h"

#include <array>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve::sync {
namespace {

// Segment's names, and the columns that they become.
constexpr auto kEventFields =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"messageId", "message_id"},
                                                                  {"type", "type"},
                                                                  {"event", "event"},
                                                                  {"userId", "user_id"},
                                                                  {"anonymousId", "anonymous_id"},
                                                                  {"timestamp", "timestamp"},
                                                                  {"receivedAt", "received_at"},
                                                                  {"properties", "properties"},
                                                                  {"traits", "traits"},
                                                                  {"context", "context"}});

// What a batch says holds for each of its events, unless that says otherwise.
Json Merged(Json shared, const Json& own) {
  if (shared.kind() != Json::Kind::kObject || (!own.is_null() && own.kind() != Json::Kind::kObject))
    return own;
  for (const auto& [name, value] : own.members()) shared.Set(name, value);
  return shared;
}

Json RecordOf(const Json& event, const Json& batch, const Arrival& arrival) {
  if (event.kind() != Json::Kind::kObject) return event;
  Json record = Json::Object();
  for (const auto& [field, column] : kEventFields)
    record.Set(column, event[field].is_null() ? event[column] : event[field]);
  if (record["message_id"].is_null() || record["message_id"] == Json(""))
    record.Set("message_id", NewUuid(arrival.random));
  if (record["type"].is_null() && !arrival.type.empty()) record.Set("type", arrival.type);
  if (record["timestamp"].is_null()) record.Set("timestamp", event["originalTimestamp"]);
  if (record["timestamp"].is_null()) record.Set("timestamp", arrival.received_at.ToString());
  record.Set("received_at", arrival.received_at.ToString());
  record.Set("context", Merged(batch["context"], event["context"]));
  for (const auto& [name, value] : event.members()) {
    const auto has_name = [&](const auto& field) {
      return name == field.first || name == field.second;
    };
    // The write key is a secret.
    if (name != "writeKey" && std::ranges::none_of(kEventFields, has_name)) record.Set(name, value);
  }
  for (const auto& [name, value] : batch.members()) {
    if (name != "batch" && name != "writeKey" && record[name].is_null() && name != "context")
      record.Set(name, value);
  }
  return record;
}

std::vector<std::string> EventsIn(const Json& request, const Arrival& arrival) {
  const bool is_batch = request["batch"].kind() == Json::Kind::kArray;
  if (!is_batch && request.kind() == Json::Kind::kObject)
    return {RecordOf(request, {}, arrival).Dump()};
  if (!is_batch && request.kind() != Json::Kind::kArray) {
    throw Refusal("bad_json", "The request holds no event.",
                  "Send one object, a list of them, or {\"batch\": [...]}.");
  }
  std::vector<std::string> records;
  size_t bytes = 0;
  for (const Json& event : (is_batch ? request["batch"] : request).items()) {
    CheckRecordBytes(bytes +=
                     records.emplace_back(RecordOf(event, request, arrival).Dump()).size());
  }
  return records;
}

}  // namespace

std::vector<std::string> RecordsIn(std::string_view body, const Arrival& arrival) {
  if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
  if (arrival.shape == EventShape::kSegment)
    return EventsIn(Json::Parse(body, "The request"), arrival);
  if (arrival.shape == EventShape::kOtlp) {
    if (Trim(body).starts_with('{'))
      return LogRecordsIn(Json::Parse(body, "The request"), arrival.received_at);
    throw Refusal("unsupported_body", "The request is not OTLP's JSON.",
                  "Set the exporter's protocol to http/json, or its encoding to json.");
  }
  std::vector<std::string> lines = Split(body, '\n');
  std::erase_if(lines, [](const std::string& line) { return Trim(line).empty(); });
  return lines;
}

std::optional<datasets::Structure> UsualStructure(EventShape shape) {
  using enum Type::Kind;
  if (shape == EventShape::kLines) return std::nullopt;
  if (shape == EventShape::kSegment) {
    return Validated(datasets::Structure{.columns = {{"message_id", kText},
                                                     {"type", kText},
                                                     {"event", kText},
                                                     {"user_id", kText},
                                                     {"anonymous_id", kText},
                                                     {"timestamp", kTimestamp},
                                                     {"received_at", kTimestamp},
                                                     {"properties", kJson},
                                                     {"traits", kJson},
                                                     {"context", kJson}},
                                         .key = {"message_id"}});
  }
  return Validated(datasets::Structure{.columns = {{"timestamp", kTimestamp},
                                                   {"observed_at", kTimestamp},
                                                   {"severity", kText},
                                                   {"severity_number", kInt32},
                                                   {"service", kText},
                                                   {"body", kText},
                                                   {"attributes", kJson},
                                                   {"resource", kJson},
                                                   {"scope", kJson},
                                                   {"trace_id", kText},
                                                   {"span_id", kText}}});
}

void CheckRecordBytes(size_t bytes) {
  if (bytes <= 64 * limits::kMiB) return;
  throw Refusal("too_large", "The request's records come to over 64 MiB.", "Send smaller batches.");
}

}  // namespace varve::sync
