// How the answers of operations/history.cc look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string Source(const Json& version) {
  if (!version["restored_from"].is_null()) return "version " + version["restored_from"].text();
  std::vector<std::string> files;
  for (const Json& file : version["files"].items()) files.push_back(file["name"].text());
  return ListSome(files, 3);
}

std::string PresentHistory(const Json& answer) {
  if (answer["versions"].items().empty()) return "Nothing has been loaded yet.\n";
  Table table({"version", "name", "when (UTC)", "who", "as of", "mode", "added", "updated",
               "removed", "total", "structure", "from", "state"});
  table.AlignRight({0, 6, 7, 8, 9, 10});
  for (const Json& version : answer["versions"].items()) {
    table.Add({version["version"].text(), Listed(version["names"]), Moment(version["committed_at"]),
               version["author"].text(), Moment(version["as_of"]), version["mode"].text(),
               Count(version["added"]), Count(version["updated"]), Count(version["removed"]),
               Count(version["total"]), version["structure_version"].text(), Source(version),
               version["expired"].AsBool() ? "expired" : ""});
  }
  return table.Render("", true);
}

std::string PresentName(const Json& named) {
  return fmt::format("Version {} is now called {}.\n", named["version"].text(), named["name"].text());
}

}  // namespace

Presenters HistoryPresenters() {
  return {{"versions.list", PresentHistory}, {"versions.name", PresentName}};
}

}  // namespace varve::cli
