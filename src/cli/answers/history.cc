// How versions, diffs and the history of rows look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string Source(const Json& version) {
  if (!version["restored_from"].is_null()) return "version " + version["restored_from"].text();
  if (version["action"].text() == "fill") return "sample rows";
  std::vector<std::string> files;
  for (const Json& file : version["files"].items()) files.push_back(file["name"].text());
  return ListSome(files, 3);
}

std::string State(const Json& version) {
  if (version["expired"].AsBool()) return "expired";
  return version["erased"].is_null() ? "" : Count(version["erased"]) + " erased";
}

std::string PresentErasures(const Json& erasures) {
  std::string text;
  for (const Json& erasure : erasures.items()) {
    const int64_t rows = erasure["rows"].AsInt();
    text += fmt::format("At {} UTC, {} erased {} from the versions up to {}.\n",
                        Moment(erasure["erased_at"]), Printable(erasure["author"].text()),
                        rows > 0 ? Counted(rows, "row") : "data", erasure["version"].text());
  }
  return text;
}

std::string PresentHistory(const Json& answer) {
  const std::string unlanded =
      answer["unlanded"].items().empty()
          ? ""
          : "\nLoads that have not landed:\n" + PresentJobs(answer["unlanded"]);
  if (answer["versions"].items().empty()) return "Nothing has been loaded yet.\n" + unlanded;
  Table table({"version", "name", "when (UTC)", "who", "as of", "mode", "added", "updated",
               "removed", "total", "structure", "from", "state"});
  table.AlignRight({0, 6, 7, 8, 9, 10});
  for (const Json& version : answer["versions"].items()) {
    table.Add({version["version"].text(), Listed(version["names"]), Moment(version["committed_at"]),
               version["author"].text(), Moment(version["as_of"]), version["mode"].text(),
               Count(version["added"]), Count(version["updated"]), Count(version["removed"]),
               Count(version["total"]), version["structure_version"].text(), Source(version),
               State(version)});
  }
  return table.Render("", true) + PresentErasures(answer["erasures"]) + unlanded;
}

std::string PresentName(const Json& named) {
  return fmt::format("Version {} is now called {}.\n", named["version"].text(),
                     named["name"].text());
}

// Text is in quotes here, to tell "" from NULL and "1" from 1 in a line that has no columns.
std::string Quoted(const Json& value) { return value.is_null() ? "NULL" : value.Dump(); }

// "id=7, status="open"", leaving out the members of `except`.
std::string Cells(const Json& row, const Json& except = {}) {
  std::vector<std::string> cells;
  for (const auto& [column, value] : row.members()) {
    if (except[column].is_null()) cells.push_back(column + "=" + Quoted(value));
  }
  return Join(cells);
}

std::string Transition(const std::string& column, const Json& before, const Json& after) {
  return fmt::format("{}: {} -> {}", column, Quoted(before), Quoted(after));
}

std::string PresentDiff(const Json& diff) {
  Table table;
  for (const Json& row : diff["changes"].items()) {
    std::vector<std::string> transitions;
    for (const Json& column : row["columns"].items()) {
      transitions.push_back(
          Transition(column.text(), row["before"][column.text()], row["after"][column.text()]));
    }
    const Json& values = row["after"].is_null() ? row["before"] : row["after"];
    table.Add({row["change"].text(), Cells(row["key"]),
               transitions.empty() ? Cells(values, row["key"]) : Join(transitions)});
  }
  std::string text =
      fmt::format("{} from version {} to {}: {}.\n{}{}", diff["dataset"].text(),
                  diff["from"].text(), diff["to"].text(), PresentCounts(diff),
                  PresentLines("Structure: ", diff["structure_changes"]), table.Render("  ", true));
  if (!diff["file"].is_null())
    return text + "Every change is in " + Printable(diff["file"].text()) + ".\n";
  if (diff["next_offset"].is_null() || diff["changes"].items().empty()) return text;
  return text +
         fmt::format("There are more: --offset {} shows the next, and --output FILE saves all.\n",
                     diff["next_offset"].text());
}

std::string VersionOf(const Json& made) {
  return made["version"].text() + (made["or_earlier"].is_null() ? "" : " or earlier");
}

std::string PresentRow(const Json& answer) {
  if (answer["versions"].items().empty()) {
    return "None of those versions has a row with that key. --limit N looks further back.\n";
  }
  Table table({"version", "when (UTC)", "who", "change", "values"});
  table.AlignRight({0});
  for (const Json& version : answer["versions"].items()) {
    std::vector<std::string> transitions;
    for (const Json& cell : version["changes"].items()) {
      transitions.push_back(Transition(cell["column"].text(), cell["before"], cell["after"]));
    }
    const bool is_oldest = &version == &answer["versions"].items().back();
    const bool in_full = version["change"].text() == "added" || (is_oldest && transitions.empty());
    table.Add({VersionOf(version), Moment(version["committed_at"]), version["author"].text(),
               version["change"].text(), in_full ? Cells(version["values"]) : Join(transitions)});
  }
  return table.Render();
}

std::string PresentBlame(const Json& answer) {
  Table table({"column", "value", "version", "who", "when (UTC)"});
  table.AlignRight({2});
  for (const Json& cell : answer["cells"].items()) {
    table.Add({cell["column"].text(), Shown(cell["value"]), VersionOf(cell), cell["author"].text(),
               Moment(cell["committed_at"])});
  }
  return table.Render();
}

}  // namespace

Presenters HistoryPresenters() {
  return {{"versions.list", PresentHistory},
          {"versions.name", PresentName},
          {"versions.diff", PresentDiff},
          {"rows.follow", PresentRow},
          {"rows.blame", PresentBlame}};
}

}  // namespace varve::cli
