// How the answers of upkeep and the trash look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentVerified(const Json& answer) {
  std::string text;
  for (const Json& dataset : answer["datasets"].items()) {
    text += fmt::format(
        "{} is sound at version {}: {}, {} and {} were checked.\n", dataset["name"].text(),
        dataset["version"].text(), Counted(dataset["commits"].AsInt(), "commit"),
        Counted(dataset["files"].AsInt(), "file"), Counted(dataset["rows"].AsInt(), "row"));
  }
  if (text.empty()) text = "There are no datasets here.\n";
  return text + PresentLines("Note: ", answer["notes"]);
}

std::string PresentTrashed(const Json& removal) {
  return fmt::format("{0} is in the trash until {1} UTC. `varve untrash {0}` brings it back.\n",
                     removal["name"].text(), Moment(removal["purge_at"]));
}

std::string PresentUntrashed(const Json& removal) { return removal["name"].text() + " is back.\n"; }

std::string PresentPurged(const Json& removal) {
  return removal["name"].text() + " is gone, and its name is free.\n";
}

std::string PresentOptimized(const Json& optimized) {
  const std::string files = Counted(optimized["files_after"].AsInt(), "file");
  if (optimized["files_before"] == optimized["files_after"]) {
    return fmt::format("{} is in {}, and none is worth joining.\n", optimized["name"].text(),
                       files);
  }
  return fmt::format("{} went from {} files to {}, and stays at version {}.\n",
                     optimized["name"].text(), Count(optimized["files_before"]),
                     Count(optimized["files_after"]), optimized["version"].text());
}

std::string PresentVacuumed(const Json& vacuumed) {
  const bool dry_run = vacuumed["dry_run"].AsBool();
  std::string text =
      fmt::format("{} {} ({}).\n", dry_run ? "Dry run: would remove" : "Removed",
                  Counted(vacuumed["files"].AsInt(), "file"), Size(vacuumed["bytes"].AsInt()));
  std::vector<std::string> expired;
  for (const Json& version : vacuumed["expired"].items()) expired.push_back(version.text());
  if (!expired.empty()) {
    text += fmt::format("{} {}: {}.\n", dry_run ? "Would give up" : "Gave up",
                        Counted(std::ssize(expired), "version"), ListSome(expired));
  }
  for (const Json& version : vacuumed["pinned"].items())
    text += fmt::format("Version {} stays, since a view is pinned to it.\n", version.text());
  for (const Json& spared : vacuumed["spared"].items()) {
    text += fmt::format("Version {} stays, since it is called {}.\n", spared["version"].text(),
                        spared["name"].text());
  }
  text += PresentLines("Past its days in the trash: ", vacuumed["purged"]);
  if (const int64_t young = vacuumed["too_young"].AsInt(); young > 0) {
    text += fmt::format("Left {} under a day old, which a running load may be using.\n",
                        Counted(young, "stray file"));
  }
  return text;
}

std::string PresentErased(const Json& erased) {
  const bool dry_run = erased["dry_run"].AsBool();
  std::string text = fmt::format(
      "{} {} from {} of {}; the latest {} {} of them.\n",
      dry_run ? "Dry run: would erase" : "Erased", Counted(erased["rows"].AsInt(), "row"),
      Counted(erased["versions"].AsInt(), "version"), erased["dataset"].text(),
      dry_run ? "has" : "had", Count(erased["latest"]));
  if (erased["rows"].AsInt() == 0) text = "No row of any version matches the condition.\n";
  if (const int64_t letters = erased["dead_letters"].AsInt(); letters > 0)
    text += fmt::format("{} {}.\n", dry_run ? "Would erase" : "Erased",
                        Counted(letters, "dead letter"));
  for (const Json& copy : erased["copies"].items())
    text += fmt::format("{} was made from it, and needs its own erasure.\n", copy.text());
  return text + PresentLines("Note: ", erased["notes"]);
}

}  // namespace

Presenters UpkeepPresenters() {
  return {{"datasets.verify", PresentVerified},    {"datasets.trash", PresentTrashed},
          {"datasets.untrash", PresentUntrashed},  {"datasets.purge", PresentPurged},
          {"datasets.optimize", PresentOptimized}, {"datasets.vacuum", PresentVacuumed},
          {"datasets.erase", PresentErased}};
}

}  // namespace varve::cli
