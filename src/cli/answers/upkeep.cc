// How the answers of operations/upkeep.cc look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentVerified(const Json& answer) {
  std::string text;
  for (const Json& dataset : answer["datasets"].items()) {
    text += fmt::format("{} is sound at version {}: {}, {} and {} were checked.\n",
                        dataset["name"].text(), dataset["version"].text(),
                        Counted(dataset["commits"].AsInt(), "commit"),
                        Counted(dataset["files"].AsInt(), "file"), Counted(dataset["rows"].AsInt(), "row"));
  }
  return text.empty() ? "There are no datasets here.\n" : text;
}

std::string PresentTrashed(const Json& removal) {
  return fmt::format("{0} is in the trash until {1} UTC. `varve untrash {0}` brings it back.\n",
                     removal["name"].text(), Moment(removal["purge_at"]));
}

std::string PresentUntrashed(const Json& removal) { return removal["name"].text() + " is back.\n"; }

std::string PresentPurged(const Json& removal) {
  return removal["name"].text() + " is gone, and its name is free.\n";
}

}  // namespace

Presenters UpkeepPresenters() {
  return {{"datasets.verify", PresentVerified},
          {"datasets.trash", PresentTrashed},
          {"datasets.untrash", PresentUntrashed},
          {"datasets.purge", PresentPurged}};
}

}  // namespace varve::cli
