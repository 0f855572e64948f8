// What a feed reads, and when.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/names.h"
#include "connectors/location.h"
#include "datasets/structure/structure.h"
#include "formats/read_options.h"

namespace varve::sync {

enum class Paging { kLink, kCursor, kPage, kOffset };
constexpr auto Spellings(Paging) { return Spelled("link", "cursor", "page", "offset"); }

struct Spec {
  std::string table;
  std::string query;
  bool capture = false;
  std::string topic;
  bool skip_lost = false;
  std::string pattern;
  std::vector<std::string> urls;
  std::map<std::string, std::string> paths;
  std::optional<Paging> paging;
  std::string page_param;
  std::string cursor_path;
  std::optional<int64_t> first_page;
  std::optional<int64_t> timeout_seconds;
  std::string watermark;
  std::string watermark_param;
  std::vector<std::string> key;
  std::optional<datasets::Mode> mode;
  bool add_columns = false;
  bool allow_missing = false;
  std::optional<int64_t> batch_rows;
  std::optional<int64_t> batch_seconds;
  std::string schedule;
  std::string schedule_zone;
  bool live = false;
  std::optional<int64_t> cooldown_seconds;
  formats::ReadOptions reading;

  void Fields(this auto& self, auto&& field) {
    field(self.table, {"table", "A database's table or view.", kSparse, "TABLE"});
    field(self.query,
          {"query", "Or one SELECT, in that database's SQL.", kSparse | kPrivate, "SQL"});
    field(self.capture, {"capture", "Follow each change of a PostgreSQL table.", kSparse});
    field(self.topic, {"topic", "A Kafka topic of JSON messages.", kSparse, "TOPIC"});
    field(self.skip_lost, {"skip_lost", "Go on past messages that expired unread.", kSparse});
    field(self.pattern, {"pattern", "Only the files that match, such as *.csv.", kSparse, "GLOB"});
    field(self.urls, {"url", "An API's address to read; by default the connection's own.",
                      kSparse | kPrivate, "URL"});
    field(self.paths,
          {"path", "Where a column's value is in each record.", kSparse, "COLUMN=JSONPATH"});
    field(self.paging, {"paging", "How an API gives its next page."});
    field(self.page_param,
          {"page_param", "The parameter for the cursor, page or offset.", kSparse, "NAME"});
    field(self.cursor_path,
          {"cursor_path", "Where a page has the next one's cursor.", kSparse, "JSONPATH"});
    field(self.first_page, {"first_page", "The first page or offset; by default 1 or 0."});
    field(self.timeout_seconds, {"timeout_seconds", "How long a page may take; by default 60."});
    field(self.watermark, {"watermark", "Fetch only rows at or past this column's highest value.",
                           kSparse, "COLUMN"});
    field(self.watermark_param,
          {"watermark_param", "The parameter that tells an API that value.", kSparse, "NAME"});
    field(self.key, {"key", "The columns that identify a row; by default a table's own.",
                     kSparse | kCommas, "A,B"});
    field(self.mode, {"mode", "The mode of each sync, if not the source's usual one."});
    field(self.add_columns, {"add_columns", "Add a column for each field that has none.", kSparse});
    field(self.allow_missing,
          {"allow_missing", "Leave blank the columns that the source lacks.", kSparse});
    field(self.batch_rows,
          {"batch_rows", "A stream makes a version at this many records; by default 100,000."});
    field(self.batch_seconds, {"batch_seconds", "Or when one has waited this long; by default 2."});
    field(self.schedule,
          {"schedule", "When a server syncs it: five cron fields, or @daily and the like.", kSparse,
           "CRON"});
    field(self.schedule_zone,
          {"schedule_zone", "The schedule's time zone; by default UTC.", kSparse, "ZONE"});
    field(self.live, {"live", "Sync whenever it is read.", kSparse});
    field(self.cooldown_seconds,
          {"cooldown_seconds", "But not again within this time; by default 5."});
    self.reading.Fields(field);
  }
};

// How a feed's rows come.
enum class Way { kDatabase, kCapture, kKafka, kRest, kWebFile, kFiles };
constexpr auto Spellings(Way) {
  return Spelled("database", "capture", "kafka", "rest", "web_file", "files");
}

constexpr bool IsStream(Way way) { return way == Way::kCapture || way == Way::kKafka; }

Way WayOf(catalog::DatasetKind kind, connectors::Protocol protocol, const Spec& spec);

// The kind of a new dataset that is to have this feed.
catalog::DatasetKind KindFor(connectors::Protocol protocol, const Spec& spec);

// Refuses a setting that is senseless, or is not for this kind of source.
void CheckSpec(const Spec& spec, catalog::DatasetKind kind, connectors::Protocol protocol);

// Only what differs from the defaults.
Json SpecToJson(const Spec& spec);
Spec SpecFromJson(const Json& json);

// `stored` without the settings named in `clear`, and with those of `given`.
Spec Revised(const Spec& stored, const Spec& given, const std::vector<std::string>& clear);

}  // namespace varve::sync
