// How views, metrics, the ontology, lineage and search look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

// On one line.
std::string Gist(const Json& model) {
  if (const Json& metric = model["metric"]; !metric.is_null()) {
    const std::string& filter = metric["filter"].text();
    return fmt::format("{} over {}{}", metric["expression"].text(), metric["dataset"].text(),
                       filter.empty() ? "" : " where " + filter);
  }
  if (const Json& entity = model["entity"]; !entity.is_null()) {
    return fmt::format("rows of {} by {}, shown as {}", entity["dataset"].text(),
                       Listed(entity["key"]), entity["display"].text());
  }
  if (const Json& link = model["link"]; !link.is_null()) {
    const std::string& through = link["through"].text();
    return fmt::format("{} ({}) to {} ({}){}", link["from"].text(), Listed(link["from_columns"]),
                       link["to"].text(), Listed(link["to_columns"]),
                       through.empty() ? "" : " through " + through);
  }
  if (!model["approved"].AsBool()) return "not approved";
  return model[model["view"].is_null() ? "derivation" : "view"]["sql"].text();
}

std::string PresentModel(const Json& model) {
  Table facts;
  facts.Add({model["kind"].text(), model["name"].text()});
  AddMetadata(model, facts);
  facts.Add({"definition", Gist(model)});
  const std::string pins = PresentInputs(Json::Object({{"built_from", model["view"]["versions"]}}));
  for (const auto& [label, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"pinned to", pins},
           {"dated by", model["metric"]["time"].text()},
           {"unit", model["metric"]["unit"].text()},
           {"meaning", model["metric"]["description"].text()},
           {"properties", Listed(model["entity"]["properties"])},
           {"engine", model["derivation"]["engine"].text()},
           {"row limit", model["derivation"]["row_limit"].text()}}) {
    if (!text.empty()) facts.Add({label, text});
  }
  return facts.Render();
}

std::string PresentModels(const Json& answer) {
  if (answer["models"].items().empty()) return "There are none here.\n";
  Table table({"name", "kind", "collection", "alias", "definition"});
  for (const Json& model : answer["models"].items()) {
    table.Add({model["name"].text(), model["kind"].text(), model["collection"].text(),
               model["alias"].text(), Shorten(Gist(model))});
  }
  return table.Render("", true) + PresentMore(answer);
}

std::string PresentLineage(const Json& lineage) {
  if (lineage["edges"].items().empty()) return "Nothing leads to it, and nothing is built on it.\n";
  std::map<std::string, const Json*> nodes;
  for (const Json& node : lineage["nodes"].items()) nodes[node["id"].text()] = &node;
  const auto describe = [&](const Json& id, const Json& version) {
    const Json& node = *nodes.at(id.text());
    return fmt::format("{} {}{}", node["kind"].text(), node["name"].text(),
                       version.is_null() ? "" : " at " + version.text());
  };
  Table table;
  for (const Json& edge : lineage["edges"].items())
    table.Add({describe(edge["from"], edge["used"]), "->", describe(edge["to"], edge["made"])});
  return table.Render() + (lineage["truncated"].AsBool() ? "There is more.\n" : "");
}

std::string PresentFound(const Json& found) {
  const std::string resources =
      found["resources"].is_null() ? "" : PresentResources(found["resources"]);
  if (found["hits"].items().empty()) return resources.empty() ? "Nothing was found.\n" : resources;
  Table table({"name", "kind", "alias", "collection", "found in", "columns"});
  for (const Json& hit : found["hits"].items()) {
    table.Add({hit["name"].text(), hit["kind"].text(), hit["alias"].text(),
               hit["collection"].text(), Listed(hit["found_in"]),
               Shorten(Listed(hit["columns"]), 60)});
  }
  std::string text =
      table.Render("", true) +
      fmt::format("{}{} found.\n", found["more"].AsBool() ? "Over " : "", Count(found["matches"]));
  for (const char* facet : {"kind", "tag", "collection"}) {
    std::vector<std::string> values;
    for (const auto& [value, count] : found[std::string(facet) + "s"].members())
      values.push_back(fmt::format("{} ({})", value, count.text()));
    if (!values.empty()) text += fmt::format("--{}: {}\n", facet, Printable(ListSome(values)));
  }
  return resources.empty() ? text : text + "\n" + resources;
}

}  // namespace

Presenters ModelPresenters() {
  return {{"views.save", PresentModel},    {"entities.save", PresentModel},
          {"entities.link", PresentModel}, {"models.show", PresentModel},
          {"models.list", PresentModels},  {"lineage.show", PresentLineage},
          {"search.run", PresentFound}};
}

}  // namespace varve::cli
