// How the answers of operations/reading.cc look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentQuery(const Json& answer) {
  std::string summary = Counted(std::ssize(answer["rows"].items()), "row");
  summary += answer["truncated"].AsBool()
                 ? ", and the answer was cut: --format csv gives every row."
                 : ".";
  const std::string versions = PresentVersionsRead(answer["datasets"]);
  return PresentPage(answer) + summary + (versions.empty() ? "" : " ") + versions + "\n";
}

std::string PresentList(const Json& answer) {
  if (answer["datasets"].items().empty()) return "There are no datasets here.\n";
  Table table({"name", "version", "rows", "as of (UTC)", "freshness", "ends (UTC)", "damage"});
  table.AlignRight({1, 2});
  for (const Json& dataset : answer["datasets"].items()) {
    table.Add({dataset["name"].text(), dataset["version"].text(), Count(dataset["rows"]),
               Moment(dataset["as_of"]), PresentFreshness(dataset), Moment(dataset["purge_at"]),
               dataset["damage"].text()});
  }
  return table.Render("", true);
}

void AddRules(const Json& structure, Table& facts) {
  facts.Add({"key", structure["key"].items().empty() ? "none" : Listed(structure["key"])});
  facts.Add({"default mode", structure["mode"].is_null() ? "append" : structure["mode"].text()});
  if (!structure["refresh"].is_null()) facts.Add({"refresh", structure["refresh"].text()});
  for (const Json& check : structure["checks"].items()) {
    const std::string values = Listed(check["values"]);
    facts.Add({"check", fmt::format("{}: {}{}{}", check["kind"].text(), Listed(check["columns"]),
                                    values.empty() ? "" : " = ", values)});
  }
  for (const Json& link : structure["relationships"].items()) {
    facts.Add({"relationship", Listed(link["columns"]) + " to " + link["to"].text()});
  }
}

std::string PresentDetails(const Json& dataset) {
  const std::string freshness = PresentFreshness(dataset);
  Table facts;
  facts.Add({"name", dataset["name"].text()});
  facts.Add({"version", fmt::format("{}, with structure {}", dataset["version"].text(),
                                    dataset["structure_version"].text())});
  facts.Add(
      {"rows", fmt::format("{}, in {}", Count(dataset["rows"]), Size(dataset["bytes"].AsInt()))});
  if (!dataset["as_of"].is_null()) facts.Add({"as of", Moment(dataset["as_of"]) + " UTC"});
  facts.Add({"freshness", freshness.empty() ? "unknown" : freshness});
  facts.Add({"owner", dataset["owner"].text()});
  facts.Add({"location", dataset["location"].text()});
  const Json& structure = dataset["structure"];
  if (structure.is_null()) return facts.Render() + "\nIt has no approved structure yet.\n";
  AddRules(structure, facts);
  return facts.Render() + "\n" + PresentColumns(structure["columns"]);
}

std::string PresentExport(const Json& exported) {
  return fmt::format("Wrote {} of {} at version {} to {} ({}).\n",
                     Counted(exported["rows"].AsInt(), "row"), exported["dataset"].text(),
                     exported["version"].text(), Printable(exported["file"].text()),
                     Size(exported["bytes"].AsInt()));
}

}  // namespace

Presenters ReadingPresenters() {
  return {{"query.run", PresentQuery},
          {"datasets.list", PresentList},
          {"datasets.show", PresentDetails},
          {"datasets.export", PresentExport}};
}

}  // namespace varve::cli
