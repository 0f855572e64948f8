#include "mcp/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace varve::mcp {
namespace {

std::string Many(const Json& list, std::string_view noun) {
  return Counted(std::ssize(list.items()), noun);
}

std::string Figure(const Json& number) { return Grouped(number.AsInt()); }

bool IsTrue(const Json& value) { return value == Json(true); }

int64_t CountIn(const Json& list, std::string_view state) {
  return std::ranges::count_if(list.items(),
                               [&](const Json& item) { return item["state"].text() == state; });
}

}  // namespace

std::string TellHits(const Json& answer) {
  if (answer["hits"].items().empty()) return "Nothing matches. Try fewer words, or list_datasets.";
  return fmt::format("Found {}{}; the best {} follow.", IsTrue(answer["more"]) ? "over " : "",
                     Figure(answer["matches"]), answer["hits"].items().size());
}

std::string TellDatasets(const Json& answer) {
  if (answer["datasets"].items().empty()) return "There are no such datasets.";
  return fmt::format("Found {}, each with its version and freshness.",
                     Many(answer["datasets"], "dataset"));
}

std::string TellDataset(const Json& answer) {
  const std::string& name = answer["name"].text();
  if (answer["structure"].is_null()) {
    return fmt::format("{} has no approved structure yet; list_proposals tells why.", name);
  }
  return fmt::format(
      "{} has {} and {}.{}", name, Counted(answer["rows"].AsInt(), "row"),
      Many(answer["structure"]["columns"], "column"),
      IsTrue(answer["restricted"]) ? " A policy limits what the user sees of it." : "");
}

std::string TellDefinitions(const Json& answer) {
  return fmt::format("Found {}.", Many(answer["models"], "definition"));
}

std::string TellRows(const Json& answer) {
  const std::string rows = Many(answer["rows"], "row");
  if (!answer["total"].is_null()) {
    return fmt::format("The page has {} of {}.", rows, Figure(answer["total"]));
  }
  return fmt::format("The answer has {}{}.", IsTrue(answer["truncated"]) ? "over " : "", rows);
}

std::string TellProfile(const Json& answer) {
  return fmt::format("Profiled {} over {}.", Many(answer["columns"], "column"),
                     Counted(answer["rows"].AsInt(), "row"));
}

std::string TellKeyTrial(const Json& answer) {
  std::string others = fmt::format("It found {}.", Many(answer["suggestions"], "likely key"));
  if (answer["holds"].is_null()) return others;
  if (IsTrue(answer["holds"])) {
    return fmt::format("That key identifies each of {}.", Counted(answer["rows"].AsInt(), "row"));
  }
  return fmt::format("That is no key: {} blank, {} repeated. {}", Figure(answer["blank"]),
                     Figure(answer["repeated"]), others);
}

std::string TellProposal(const Json& answer) {
  const std::string& state = answer["state"].text();
  if (IsTrue(answer["dry_run"])) return "That can be proposed. Nothing was stored.";
  if (answer["number"].AsInt() == 0) return "That would change nothing, so nothing was proposed.";
  const std::string proposal =
      fmt::format("Proposal {} for {}", Figure(answer["number"]), answer["dataset"].text());
  if (state == "waiting") return proposal + " waits for a person, and has changed nothing yet.";
  return fmt::format("{} was {}.{}", proposal, state,
                     state == "rejected" ? " Read `reason` before you propose another." : "");
}

std::string TellProposals(const Json& answer) {
  return fmt::format("Found {}; {} waiting for a person.", Many(answer["proposals"], "proposal"),
                     CountIn(answer["proposals"], "waiting"));
}

std::string TellMetadata(const Json& answer) {
  return fmt::format("Its alias, description and tags are at revision {}.",
                     Figure(answer["revision"]));
}

std::string TellOutcome(const Json& answer) {
  if (IsTrue(answer["repeated"])) return "That load had already landed, and was not repeated.";
  std::string_view start = IsTrue(answer["changed"]) ? "Done" : "Nothing changed";
  if (IsTrue(answer["dry_run"])) start = "Nothing was written. It would be";
  return fmt::format("{}: {} added, {} updated, {} removed and {} unchanged, leaving {}.", start,
                     Figure(answer["added"]), Figure(answer["updated"]), Figure(answer["removed"]),
                     Figure(answer["unchanged"]), Counted(answer["total"].AsInt(), "row"));
}

std::string TellLink(const Json& answer) {
  return fmt::format(
      "Give the user {} and nobody else. It works until {}. Afterwards call check_upload.",
      answer["link"].text(), answer["expires_at"].text());
}

std::string TellUploads(const Json& answer) {
  const Json& loads = answer["loads"];
  if (loads.items().empty()) return "No file has been sent to the link yet.";
  return fmt::format("Of {} sent, {} landed, {} refused and {} under way.", Many(loads, "file"),
                     CountIn(loads, "done"), CountIn(loads, "failed"),
                     CountIn(loads, "queued") + CountIn(loads, "running"));
}

std::string TellInspection(const Json& answer) {
  return fmt::format("The file has {} and {}. Nothing was loaded.{}",
                     Counted(answer["rows"].AsInt(), "row"), Many(answer["columns"], "column"),
                     answer["blocked_by"].is_null() ? "" : " `blocked_by` would stop its load.");
}

std::string TellVersions(const Json& answer) {
  return fmt::format("Listed {}, newest first.", Many(answer["versions"], "version"));
}

std::string TellDiff(const Json& answer) {
  return fmt::format("From version {} to {}: {} added, {} updated and {} removed.",
                     Figure(answer["from"]), Figure(answer["to"]), Figure(answer["added"]),
                     Figure(answer["updated"]), Figure(answer["removed"]));
}

std::string TellRowHistory(const Json& answer) {
  return fmt::format("Followed the row through {}, newest first.",
                     Many(answer["versions"], "version"));
}

std::string TellTrash(const Json& answer) {
  const std::string& name = answer["name"].text();
  if (answer["purge_at"].is_null()) return name + " is back.";
  return fmt::format("{} is in the trash. Until {}, untrash_dataset brings it back.", name,
                     answer["purge_at"].text());
}

std::string TellReading(std::string_view dataset, const Json& reading) {
  std::string freshness = reading["freshness"].text();
  std::ranges::replace(freshness, '_', ' ');
  return fmt::format("{}: version {}{}, {}{}.", dataset, Figure(reading["version"]),
                     reading["as_of"].is_null() ? "" : ", as of " + reading["as_of"].text(),
                     freshness == "unknown" ? "freshness unknown" : freshness,
                     IsTrue(reading["behind"]) ? ", behind its inputs" : "");
}

}  // namespace varve::mcp
