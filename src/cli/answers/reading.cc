// How queries, datasets and exports look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string PresentUnmatched(const Json& answer) {
  std::string text;
  for (const Json& followed : answer["followed"].items()) {
    text += fmt::format("Followed {}: {} of {} had no match in {}.\n", followed["path"].text(),
                        Counted(followed["unmatched"].AsInt(), "row"), followed["dataset"].text(),
                        followed["to"].text());
  }
  return text;
}

std::string PresentQuery(const Json& answer) {
  std::string summary = Counted(std::ssize(answer["rows"].items()), "row");
  summary += answer["truncated"].AsBool()
                 ? ", and the answer was cut: --format csv gives every row."
                 : ".";
  const std::string versions = PresentVersionsRead(answer["datasets"]);
  return PresentPage(answer) + summary + (versions.empty() ? "" : " ") + versions + "\n" +
         PresentUnmatched(answer);
}

std::string PresentMetric(const Json& answer) {
  const std::string& unit = answer["unit"].text();
  return PresentQuery(answer) +
         (unit.empty() ? "" : fmt::format("Its unit is {}.\n", Printable(unit)));
}

std::string PresentInstances(const Json& answer) {
  return PresentPage(answer) +
         (answer["truncated"].AsBool() ? "There are more: add --offset.\n" : "");
}

// Empty if there is nothing to remark on.
std::string Status(const Json& dataset) {
  std::vector<std::string> words;
  if (dataset["kind"].text() != "delta") words.push_back(dataset["kind"].text());
  if (dataset["status"].text() != "available") words.push_back(dataset["status"].text());
  for (const char* mark : {"restricted", "private", "behind"}) {
    if (!dataset[mark].is_null()) words.emplace_back(mark);
  }
  return Join(words);
}

std::string PresentList(const Json& answer) {
  if (answer["datasets"].items().empty()) return "There are no datasets here.\n";
  Table table({"name", "version", "rows", "as of (UTC)", "freshness", "status", "collection",
               "alias", "tags", "ends (UTC)", "damage"});
  table.AlignRight({1, 2});
  for (const Json& dataset : answer["datasets"].items()) {
    table.Add({dataset["name"].text(), dataset["version"].text(), Count(dataset["rows"]),
               Moment(dataset["as_of"]), PresentFreshness(dataset), Status(dataset),
               dataset["collection"].text(), Shorten(dataset["alias"].text(), 40),
               Listed(dataset["tags"]), Moment(dataset["purge_at"]), dataset["damage"].text()});
  }
  return table.Render("", true) + PresentMore(answer);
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
  AddMetadata(dataset, facts);
  if (!Status(dataset).empty()) facts.Add({"status", Status(dataset)});
  facts.Add({"version", fmt::format("{}, with structure {}", dataset["version"].text(),
                                    dataset["structure_version"].text())});
  const bool has_files = !dataset["location"].text().empty();
  facts.Add({"rows",
             Count(dataset["rows"]) + (has_files ? ", in " + Size(dataset["bytes"].AsInt()) : "")});
  if (!dataset["as_of"].is_null()) facts.Add({"as of", Moment(dataset["as_of"]) + " UTC"});
  facts.Add({"freshness", freshness.empty() ? "unknown" : freshness});
  if (!dataset["built_from"].is_null()) facts.Add({"built from", PresentInputs(dataset)});
  if (!dataset["failure"].is_null())
    facts.Add({dataset["kind"].text() == "derived" ? "last build" : "last sync",
               dataset["failure"].text()});
  facts.Add({"owner", dataset["owner"].text()});
  if (has_files) facts.Add({"location", dataset["location"].text()});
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

std::string PresentQueryExport(const Json& exported) {
  const std::string versions = PresentVersionsRead(exported["datasets"]);
  return fmt::format("Wrote {} to {} ({}).{}{}\n", Counted(exported["rows"].AsInt(), "row"),
                     Printable(exported["file"].text()), Size(exported["bytes"].AsInt()),
                     versions.empty() ? "" : " ", versions);
}

std::string PresentSuggestedSql(const Json& suggested) {
  std::string text = fmt::format("-- {}\n", suggested["note"].text());
  for (const std::string& line : Split(suggested["sql"].text(), '\n'))
    text += Printable(line) + "\n";
  return text;
}

std::string PresentMoved(const Json& moved) {
  const std::string& path = moved["collection"].text();
  return fmt::format("{} is now {}.\n", moved["dataset"].text(),
                     path.empty() ? "in no collection" : "in " + Printable(path));
}

}  // namespace

Presenters ReadingPresenters() {
  return {{"query.run", PresentQuery},
          {"metrics.ask", PresentMetric},
          {"entities.instances", PresentInstances},
          {"entities.follow", PresentInstances},
          {"datasets.list", PresentList},
          {"datasets.show", PresentDetails},
          {"datasets.export", PresentExport},
          {"datasets.move", PresentMoved},
          {"suggestions.sql", PresentSuggestedSql},
          {"exports.create", PresentQueryExport}};
}

}  // namespace varve::cli
