// How scans, resources and joins look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"

namespace varve::cli {
namespace {

std::string CountIfAny(const Json& number) { return number.is_null() ? "" : Count(number); }

std::string PresentScan(const Json& scan) {
  std::string text =
      fmt::format("{} has {}, with {}; {} failed. It listed {}, read {} and removed {}.\n",
                  scan["source"].text(), Counted(scan["resources"].AsInt(), "resource"),
                  Counted(scan["file_sets"].AsInt(), "file set"), Count(scan["failed"]),
                  Count(scan["listed"]), Count(scan["read"]), Count(scan["removed"]));
  for (const Json& trouble : scan["troubles"].items()) {
    const std::string& path = trouble["path"].text();
    const std::string& reason = trouble["reason"].text();
    text += fmt::format(
        "  {}\n", Printable(reason.contains(path) ? reason : fmt::format("{}: {}", path, reason)));
  }
  if (scan["failed"].AsInt() + scan["misfits"].AsInt() > std::ssize(scan["troubles"].items())) {
    text += fmt::format("`varve resources search --name {} --troubled` lists them all.\n",
                        scan["source"].text());
  }
  return text;
}

std::string Remark(const Json& resource) {
  if (!resource["pending"].is_null()) return "awaits a scan";
  if (!resource["failure"].is_null()) return Shorten(resource["failure"].text(), 80);
  return resource["misfit_of"].is_null() ? "" : "does not fit " + resource["misfit_of"].text();
}

std::string PresentListing(const Json& answer) {
  if (answer["resources"].items().empty()) return "There are no resources.\n";
  return PresentResources(answer["resources"]) + PresentMore(answer);
}

std::string PresentSchema(const Json& fields) {
  Table table(
      {"field", "type", "discovered as", "rows", "distinct", "tags", "suggested", "samples"});
  table.AlignRight({3, 4});
  for (const Json& field : fields.items()) {
    std::vector<std::string> suggested;
    for (const Json& tag : field["suggested"].items())
      suggested.push_back(fmt::format("{} {}%", tag["tag"].text(), tag["confidence"].text()));
    table.Add({field["name"].text(), field["type"].text(),
               field["differs"].is_null()
                   ? ""
                   : field["discovered_name"].text() + " " + field["discovered_type"].text(),
               CountIfAny(field["rows"]),
               (field["estimated"].is_null() ? "" : "~") + CountIfAny(field["distinct"]),
               Listed(field["tags"]), Join(suggested),
               field["masked"].is_null() ? Shorten(Listed(field["samples"]), 50) : "(masked)"});
  }
  return table.Render("", true);
}

// Without the fields that only a program wants, at any depth.
Json ForPeople(const Json& answer) {
  Json shown = answer.kind() >= Json::Kind::kArray ? Json() : answer;
  if (answer.kind() == Json::Kind::kArray) shown = Json::Array();
  for (const Json& item : answer.items()) shown.Append(ForPeople(item));
  for (const auto& [name, value] : answer.members()) {
    if (name != "schema" && name != "permissions") shown.Set(name, ForPeople(value));
  }
  return shown;
}

std::string PresentWithSchema(const Json& answer) {
  return PresentFields(ForPeople(answer)) +
         (answer["schema"].items().empty() ? "" : "\n" + PresentSchema(answer["schema"]));
}

std::string PresentSources(const Json& answer) {
  if (answer["sources"].items().empty()) return "There are no sources.\n";
  Table table(
      {"name", "protocol", "location", "resources", "failed", "seen (UTC)", "schedule", "notes"});
  table.AlignRight({3, 4});
  for (const Json& source : answer["sources"].items()) {
    table.Add({source["name"].text(), source["protocol"].text(), source["location"].text(),
               Count(source["resources"]), Count(source["failed"]),
               source["seen_at"].is_null() ? "never" : Moment(source["seen_at"]),
               source["schedule"].text(), Shorten(source["failure"].text(), 80)});
  }
  return table.Render("", true) + PresentMore(answer);
}

std::string PresentRows(const Json& answer) {
  return PresentPage(answer) + (answer["truncated"].AsBool() ? "There are more.\n" : "");
}

std::string PresentJoins(const Json& graph) {
  if (graph["joins"].items().empty()) return "No join is likely.\n";
  Table table({"join", "confidence", "overlap", "reason"});
  table.AlignRight({1, 2});
  for (const Json& join : graph["joins"].items()) {
    table.Add({join["condition"].text(), join["confidence"].text() + "%",
               join["overlap"].text() + "%", join["reason"].text()});
  }
  return table.Render();
}

}  // namespace

std::string PresentResources(const Json& resources) {
  Table table({"resource", "kind", "format", "fields", "records", "members", "tags", "seen (UTC)",
               "notes"});
  table.AlignRight({3, 4, 5});
  for (const Json& resource : resources.items()) {
    std::vector<std::string> tags = {Listed(resource["tags"]), Listed(resource["field_tags"])};
    std::erase(tags, "");
    const std::string& path = resource["path"].text();
    table.Add({resource["name"].text() + (path.empty() ? "" : "/" + path), resource["kind"].text(),
               resource["format"].text(), CountIfAny(resource["fields"]),
               CountIfAny(resource["records"]), CountIfAny(resource["members"]), Join(tags),
               resource["seen_at"].is_null() ? "" : Moment(resource["seen_at"]), Remark(resource)});
  }
  return table.Render("", true);
}

Presenters SourcePresenters() {
  Presenters presenters = {{"sources.scan", PresentScan},
                           {"sources.list", PresentSources},
                           {"resources.list", PresentListing},
                           {"resources.search", PresentListing},
                           {"resources.refresh", PresentListing},
                           {"resources.rows", PresentRows},
                           {"resources.load", WritingPresenters().at("datasets.load")},
                           {"data_objects.suggest", PresentJoins}};
  for (const std::string_view operation :
       {"sources.add", "sources.show", "sources.update", "virtual_folders.set",
        "virtual_folders.list", "resources.show", "linked.create", "linked.update", "linked.list",
        "linked.show", "data_objects.set", "data_objects.list", "data_objects.show",
        "data_objects.profile"}) {
    presenters[operation] = PresentWithSchema;
  }
  return presenters;
}

}  // namespace varve::cli
