#include "sync/spec.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "jobs/cron.h"
#include "sync/json_path.h"

namespace varve::sync {
namespace {

using catalog::DatasetKind;
using connectors::Protocol;

constexpr size_t kMostUrls = 1'000;

// The settings that only some ways take.
const std::map<std::string, std::vector<Way>>& WaysBySetting() {
  using enum Way;
  static const std::map<std::string, std::vector<Way>> ways = {
      {"table", {kDatabase, kCapture}},
      {"query", {kDatabase}},
      {"capture", {kCapture}},
      {"topic", {kKafka}},
      {"skip_lost", {kKafka}},
      {"pattern", {kFiles}},
      {"url", {kRest}},
      {"path", {kRest, kKafka}},
      {"paging", {kRest}},
      {"page_param", {kRest}},
      {"cursor_path", {kRest}},
      {"first_page", {kRest}},
      {"timeout_seconds", {kRest, kWebFile}},
      {"watermark", {kDatabase, kRest}},
      {"watermark_param", {kRest}},
      {"mode", {kDatabase, kRest, kWebFile, kFiles}},
      {"batch_rows", {kCapture, kKafka}},
      {"batch_seconds", {kCapture, kKafka}},
      {"records", {kRest, kWebFile, kFiles}}};
  return ways;
}

void Require(bool holds, std::string_view message, std::string_view hint) {
  if (!holds) throw Refusal("bad_feed", std::string(message), std::string(hint));
}

void CheckFit(const Spec& spec, Way way) {
  const Json given = SpecToJson(spec);
  for (const auto& [name, ways] : WaysBySetting()) {
    Require(given[name].is_null() || std::ranges::contains(ways, way),
            fmt::format("`{}` means nothing to a feed of the kind {}.", name, Spelling(way)),
            fmt::format("Leave it out, or take it away with --clear {}.", name));
  }
  if (way == Way::kDatabase || way == Way::kCapture) {
    Require(spec.table.empty() != spec.query.empty(),
            "A database's feed reads one table or one query.",
            "Give --table or --query, and --clear the other.");
  }
  Require((spec.paging == Paging::kCursor) != spec.cursor_path.empty(),
          "--paging cursor and --cursor-path go together.", "Give both, or neither.");
  Require(way != Way::kRest || spec.watermark.empty() == spec.watermark_param.empty(),
          "For an API, --watermark and --watermark-param go together.", "Give both, or neither.");
  Require(spec.watermark.empty() || spec.mode != datasets::Mode::kReplace,
          "With a watermark, a replace would keep only the newest rows.", "Leave out --mode.");
  Require(!spec.live || spec.schedule.empty(), "A feed is live or has a schedule, and not both.",
          "Take one away with --clear.");
}

}  // namespace

Way WayOf(DatasetKind kind, Protocol protocol, const Spec& spec) {
  if (protocol == Protocol::kKafka) return Way::kKafka;
  if (protocol == Protocol::kHttp) return kind == DatasetKind::kRest ? Way::kRest : Way::kWebFile;
  if (protocol == Protocol::kPostgres && spec.capture) return Way::kCapture;
  return IsDatabase(protocol) ? Way::kDatabase : Way::kFiles;
}

DatasetKind KindFor(Protocol protocol, const Spec& spec) {
  if (protocol == Protocol::kKafka) return DatasetKind::kKafka;
  const bool is_for_an_api = !spec.urls.empty() || !spec.paths.empty() || spec.paging ||
                             !spec.watermark.empty() ||
                             spec.reading.records.value_or("").starts_with('$');
  return protocol == Protocol::kHttp && is_for_an_api ? DatasetKind::kRest : DatasetKind::kDelta;
}

void CheckSpec(const Spec& spec, DatasetKind kind, Protocol protocol) {
  const bool suits =
      kind == DatasetKind::kRest
          ? protocol == Protocol::kHttp
          : kind == (protocol == Protocol::kKafka ? DatasetKind::kKafka : DatasetKind::kDelta);
  if (!suits) {
    throw Refusal(
        "wrong_kind",
        fmt::format("A {} dataset cannot be fed from {}.", Spelling(kind), Spelling(protocol)),
        "A dataset's kind never changes. Give the feed a new dataset.");
  }
  const Way way = WayOf(kind, protocol, spec);
  CheckFit(spec, way);
  CheckRange("The number of --url", std::ssize(spec.urls), 0, kMostUrls);
  CheckRange("The number of --path", std::ssize(spec.paths), 0, limits::kColumns);
  CheckRange("The length of --query", std::ssize(spec.query), 0, limits::kSqlCharacters);
  CheckRange("--first-page", spec.first_page.value_or(0), 0, INT32_MAX);
  CheckRange("--timeout-seconds", spec.timeout_seconds.value_or(1), 1, 3'600);
  CheckRange("--batch-rows", spec.batch_rows.value_or(1), 1, 1'000'000);
  CheckRange("--batch-seconds", spec.batch_seconds.value_or(0), 0, 600);
  CheckRange("--cooldown-seconds", spec.cooldown_seconds.value_or(0), 0, 86'400);
  for (const auto& [column, path] : spec.paths) std::ignore = JsonPath(path);
  if (!spec.cursor_path.empty()) std::ignore = JsonPath(spec.cursor_path);
  if (way == Way::kRest && spec.reading.records) std::ignore = JsonPath(*spec.reading.records);
  std::ignore = jobs::Cron(spec.schedule.empty() ? "@daily" : spec.schedule, spec.schedule_zone);
}

Json SpecToJson(const Spec& spec) {
  static const Json defaults = ToJson(Spec());
  std::vector<Json::Member> members = ToJson(spec).members();
  std::erase_if(members,
                [](const Json::Member& member) { return member.second == defaults[member.first]; });
  return Json::Object(std::move(members));
}

Spec SpecFromJson(const Json& json) {
  return FromJson<Spec>(json, "A feed", UnknownFields::kIgnore);
}

Spec Revised(const Spec& stored, const Spec& given, const std::vector<std::string>& clear) {
  std::vector<std::string> names;
  given.Fields([&](const auto&, const FieldInfo& field) { names.emplace_back(field.name); });
  Json revised = SpecToJson(stored);
  for (std::string name : clear) {
    std::ranges::replace(name, '-', '_');
    Require(std::ranges::contains(names, name),
            fmt::format("A feed has no setting {}.", Shorten(name)),
            Suggestion(name, names) + "Correct --clear.");
    revised.Set(name, {});
  }
  for (const Json changes = SpecToJson(given); const auto& [name, value] : changes.members())
    revised.Set(name, value);
  return SpecFromJson(revised);
}

}  // namespace varve::sync
