// OpenTelemetry's log records, each with its resource and scope.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sync/events.h"

namespace varve::sync {
namespace {

constexpr int64_t kNanosPerMicro = 1'000;

Json Attributes(const Json& pairs);

// Protocol buffers' JSON wraps each value in its type, and writes 64-bit numbers as strings.
Json Unwrapped(const Json& value) {
  if (value.members().empty()) return {};
  const auto& [kind, content] = value.members().front();
  if (kind == "kvlistValue") return Attributes(content["values"]);
  if (kind == "intValue" && ParseInt(content.text())) return *ParseInt(content.text());
  if (kind != "arrayValue") return content;
  Json list = Json::Array();
  for (const Json& item : content["values"].items()) list.Append(Unwrapped(item));
  return list;
}

Json Attributes(const Json& pairs) {
  std::map<std::string, Json> by_key;
  for (const Json& pair : pairs.items()) by_key[pair["key"].text()] = Unwrapped(pair["value"]);
  return Json::Object({by_key.begin(), by_key.end()});
}

// Zero is no time. What is no number is left for the load to refuse.
Json TimeOf(const Json& nanoseconds) {
  const std::optional<int64_t> number = ParseInt(nanoseconds.text());
  if (!number) return nanoseconds;
  return *number == 0 ? Json() : Instant{*number / kNanosPerMicro}.ToString();
}

Json SeverityOf(const Json& log) {
  static constexpr auto kNames = Spelled("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL");
  const int64_t number = ParseInt(log["severityNumber"].text()).value_or(0);
  if (!log["severityText"].text().empty()) return log["severityText"];
  return number >= 1 && number <= 24 ? kNames[(number - 1) / 4] : Json();
}

void AddOthers(const Json& from, std::string_view prefix,
               std::initializer_list<std::string_view> taken, Json& record) {
  for (const auto& [name, value] : from.members()) {
    if (!std::ranges::contains(taken, name)) record.Set(std::string(prefix) + name, value);
  }
}

Json RecordOf(const Json& log, const Json& resource, const Json& scope, Instant received_at) {
  if (log.kind() != Json::Kind::kObject) return log;
  const auto id = [&](const char* name) {
    return log[name].text().empty() ? Json() : Lower(log[name].text());
  };
  const Json body = Unwrapped(log["body"]);
  Json observed = TimeOf(log["observedTimeUnixNano"]);
  if (observed.is_null()) observed = received_at.ToString();
  const Json time = TimeOf(log["timeUnixNano"]);
  Json record = Json::Object({{"timestamp", time.is_null() ? observed : time},
                              {"observed_at", observed},
                              {"severity", SeverityOf(log)},
                              {"severity_number", log["severityNumber"]},
                              {"service", resource["service.name"]},
                              {"body", body.kind() >= Json::Kind::kArray ? body.Dump() : body},
                              {"attributes", Attributes(log["attributes"])},
                              {"resource", resource},
                              {"scope", scope},
                              {"trace_id", id("traceId")},
                              {"span_id", id("spanId")}});
  static constexpr auto kTaken =
      Spelled("severityText", "severityNumber", "body", "attributes", "traceId", "spanId");
  for (const auto& [name, value] : log.members()) {
    // A time stays too if it has nanoseconds, which a timestamp cannot hold.
    const bool is_whole_time = (name == "timeUnixNano" || name == "observedTimeUnixNano") &&
                               ParseInt(value.text()).value_or(0) % kNanosPerMicro == 0;
    if (!is_whole_time && !std::ranges::contains(kTaken, name) && record[name].is_null())
      record.Set(name, value);
  }
  return record;
}

}  // namespace

std::vector<std::string> LogRecordsIn(const Json& request, Instant received_at) {
  if (!request.members().empty() && request["resourceLogs"].kind() != Json::Kind::kArray) {
    throw Refusal("bad_json", "The request has no `resourceLogs`.",
                  "Send OTLP's logs here, and JSON Lines to /v1/lines.");
  }
  std::vector<std::string> records;
  size_t bytes = 0;
  for (const Json& by_resource : request["resourceLogs"].items()) {
    const Json resource = Attributes(by_resource["resource"]["attributes"]);
    for (const Json& by_scope : by_resource["scopeLogs"].items()) {
      Json scope = by_scope["scope"];
      if (!scope["attributes"].is_null()) scope.Set("attributes", Attributes(scope["attributes"]));
      for (const Json& log : by_scope["logRecords"].items()) {
        Json record = RecordOf(log, resource, scope, received_at);
        if (record.kind() == Json::Kind::kObject) {
          AddOthers(by_resource, "resource_", {"resource", "scopeLogs"}, record);
          AddOthers(by_resource["resource"], "resource_", {"attributes"}, record);
          AddOthers(by_scope, "scope_", {"scope", "logRecords"}, record);
        }
        CheckRecordBytes(bytes += records.emplace_back(record.Dump()).size());
      }
    }
  }
  return records;
}

}  // namespace varve::sync
