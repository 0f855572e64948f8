// How previews, profiles, metadata and collections look.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

constexpr size_t kValueBytes = 24;
constexpr size_t kCommonestShown = 3;

std::string VersionRead(const Json& look) {
  return PresentVersionsRead(Json::Object({{look["dataset"].text(), look}}));
}

std::string PresentPreview(const Json& preview) {
  return PresentPage(preview) +
         fmt::format("{} of {}. {}\n", Grouped(std::ssize(preview["rows"].items())),
                     Counted(preview["total"].AsInt(), "row"), VersionRead(preview));
}

std::string Brief(const Json& value) {
  return value.is_null() ? "" : Shorten(Shown(value), kValueBytes);
}

// A step with any rows at all shows.
std::string Spread(const Json& histogram) {
  static constexpr auto kBars = Spelled(" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█");
  int64_t most = 1;
  for (const Json& count : histogram.items()) most = std::max(most, count.AsInt());
  std::string bars;
  for (const Json& count : histogram.items()) {
    bars += kBars[(count.AsInt() * (std::ssize(kBars) - 1) + most - 1) / most];
  }
  return bars;
}

// A value that comes only once says nothing of what is common.
std::string Commonest(const Json& values) {
  std::vector<std::string> parts;
  for (const Json& common : values.items()) {
    if (parts.size() == kCommonestShown || common["count"].AsInt() == 1) break;
    parts.push_back(fmt::format("{} ({})", Brief(common["value"]), Count(common["count"])));
  }
  return Join(parts);
}

std::string PresentProfile(const Json& profile) {
  Table table({"column", "type", "blanks", "distinct", "min", "max", "spread", "commonest"});
  table.AlignRight({2, 3});
  for (const Json& column : profile["columns"].items()) {
    table.Add({column["name"].text(), column["type"].text(), Count(column["blanks"]),
               (column["estimated"] == Json(true) ? "~" : "") + Count(column["distinct"]),
               Brief(column["min"]), Brief(column["max"]), Spread(column["histogram"]),
               Commonest(column["commonest"])});
  }
  return table.Render("", true) +
         fmt::format("{}. {}\n", Counted(profile["rows"].AsInt(), "row"), VersionRead(profile));
}

std::string PresentMetadata(const Json& answer) {
  Table facts;
  AddMetadata(answer, facts);
  std::string text = facts.Render();
  if (text.empty()) text = "It has no alias, description or tags.\n";
  if (!answer["structure"].is_null()) text += "\n" + PresentColumns(answer["structure"]["columns"]);
  if (!answer["proposal"].is_null()) text += Present("proposals.propose", answer["proposal"]);
  return text;
}

std::string PresentMetadataHistory(const Json& answer) {
  Table table({"revision", "when (UTC)", "who", "alias", "tags", "description"});
  table.AlignRight({0});
  for (const Json& past : answer["revisions"].items()) {
    table.Add({past["revision"].text(), Moment(past["changed_at"]), past["author"].text(),
               past["alias"].text(), Listed(past["tags"]), Shorten(past["description"].text())});
  }
  std::string text = table.Render("", true);
  for (const Json& past : answer["structures"].items()) {
    text += fmt::format("\nStructure {}, by {} at {} UTC\n{}", past["structure_version"].text(),
                        Printable(past["author"].text()), Moment(past["changed_at"]),
                        PresentLines("  ", past["changes"]));
  }
  return text;
}

std::string PresentCollections(const Json& answer) {
  if (answer["collections"].items().empty()) return "There are no collections.\n";
  Table table({"path", "id", "description"});
  for (const Json& collection : answer["collections"].items()) {
    table.Add({collection["path"].text(), collection["id"].text(),
               Shorten(collection["description"].text())});
  }
  return table.Render("", true) + PresentMore(answer);
}

std::string PresentCollection(const Json& collection) {
  return PresentCollections(Json::Object({{"collections", Json::Array({collection})}}));
}

}  // namespace

void AddMetadata(const Json& dataset, Table& facts) {
  for (const char* field : {"alias", "description", "tags", "collection"}) {
    const std::string text = dataset[field].text() + Listed(dataset[field]);
    if (!text.empty()) facts.Add({field, text});
  }
}

Presenters ExploringPresenters() {
  return {{"rows.preview", PresentPreview},
          {"datasets.profile", PresentProfile},
          {"collections.list", PresentCollections},
          {"collections.create", PresentCollection},
          {"collections.update", PresentCollection},
          {"collections.move", PresentCollection},
          {"metadata.history", PresentMetadataHistory},
          {"metadata.update", PresentMetadata},
          {"metadata.show", PresentMetadata},
          {"metadata.restore", PresentMetadata}};
}

}  // namespace varve::cli
