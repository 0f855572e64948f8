// How syncs and feeds look.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "cli/present.h"

namespace varve::cli {
namespace {

std::string With(std::string name, char between_words) {
  std::ranges::replace(name, '_', between_words);
  return name;
}

std::string PresentSync(const Json& synced) {
  const int64_t dead = synced["dead_letters"].AsInt();
  const std::string freshness = PresentFreshness(synced);
  return fmt::format("{} {} at version {}: {}; {} in all{}.\n", synced["dataset"].text(),
                     synced["changed"].AsBool() ? "is now" : "stays", synced["version"].text(),
                     PresentCounts(synced), Counted(synced["total"].AsInt(), "row"),
                     freshness.empty() ? "" : ", " + freshness) +
         (dead == 0 ? ""
                    : fmt::format("{} broke a rule. See `varve dead-letters list {}`.\n",
                                  Counted(dead, "record"), synced["dataset"].text())) +
         PresentLines("Note: ", synced["notes"]);
}

std::string PresentFeeds(const Json& answer) {
  if (answer["feeds"].items().empty()) return "No dataset has a feed.\n";
  Table table({"dataset", "way", "state", "source", "last run", "next run", "failure"});
  for (const Json& feed : answer["feeds"].items()) {
    table.Add({feed["dataset"].text(), feed["way"].text(), feed["state"].text(),
               feed[feed["connection"].is_null() ? "address" : "connection"].text(),
               feed["ran_at"].text(), feed["next_run_at"].text(),
               Shorten(feed["error"]["message"].text())});
  }
  return table.Render("", true);
}

std::string PresentFeed(const Json& feed) {
  Table facts;
  for (const auto& [name, value] : feed.members()) {
    if (name == "settings" || name == "error" || name == "notes" || value == Json(0)) continue;
    facts.Add({With(name, ' '), Shown(value)});
  }
  for (const auto& [name, value] : feed["settings"].members()) {
    const bool is_unset = value == Json(false) || value == Json::Array() || value == Json::Object();
    if (!is_unset) facts.Add({"--" + With(name, '-'), Shown(value)});
  }
  const Json& error = feed["error"];
  return facts.Render() +
         (error.is_null() ? "" : PresentError(FromJson<Error>(error, "A refusal"), "")) +
         PresentLines("Note: ", feed["notes"]);
}

}  // namespace

Presenters FeedPresenters() {
  return {{"feeds.sync", PresentSync},  {"feeds.list", PresentFeeds}, {"feeds.set", PresentFeed},
          {"feeds.show", PresentFeed},  {"feeds.pause", PresentFeed}, {"feeds.resume", PresentFeed},
          {"feeds.reset", PresentFeed}, {"feeds.remove", PresentFeed}};
}

}  // namespace varve::cli
