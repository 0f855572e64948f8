#include "cli/present.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/type.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string Age(int64_t seconds) {
  if (seconds < 2 * 3600) return Counted(seconds / 60, "minute");
  if (seconds < 2 * 86'400) return Counted(seconds / 3600, "hour");
  return Counted(seconds / 86'400, "day");
}

std::string PresentProblems(const Error& error) {
  const bool several_files = std::ranges::any_of(error.problems, [&](const Problem& problem) {
    return problem.file != error.problems.front().file;
  });
  Table table;
  for (const Problem& problem : error.problems) {
    const bool names_file = several_files || !error.message.contains(problem.file);
    table.Add({names_file ? problem.file : "",
               problem.line == 0
                   ? ""
                   : fmt::format("{} {}", problem.file.empty() ? "row" : "line", problem.line),
               problem.column,
               problem.line == 0 && problem.value.empty() ? "" : '"' + problem.value + '"',
               problem.detail});
  }
  std::string text = table.Render("  ", true);
  int64_t total = 0;
  std::vector<std::string> counts;
  for (const ProblemCount& count : error.counts) {
    total += count.count;
    counts.push_back(fmt::format("{} {}{}{}", Grouped(count.count), count.rule,
                                 count.column.empty() ? "" : " in ", count.column));
  }
  if (total > std::ssize(error.problems)) {
    text += fmt::format("These are the first {} of {}: {}. --rejects FILE saves every bad row.\n",
                        error.problems.size(), Counted(total, "problem"), ListSome(counts));
  }
  return text;
}

// A message may have lines of its own, such as SQL with a mark under the fault.
std::string Paragraph(std::string_view text) {
  std::string lines;
  if (text.empty()) return lines;
  for (const std::string& line : Split(text, '\n')) lines += Printable(line) + "\n";
  return lines;
}

}  // namespace

std::string Present(std::string_view operation, const Json& answer) {
  for (const auto group :
       {WritingPresenters, ReadingPresenters, HistoryPresenters, StructurePresenters,
        UpkeepPresenters, ModelPresenters, ExploringPresenters, PeoplePresenters, JobPresenters,
        FeedPresenters, SourcePresenters}) {
    const Presenters presenters = group();
    if (const auto found = presenters.find(operation); found != presenters.end()) {
      return found->second(answer);
    }
  }
  return PresentFields(answer);
}

std::string PresentError(const Error& error, std::string_view command) {
  return Paragraph(error.message) + PresentProblems(error) + Paragraph(error.hint) +
         (command.empty() ? "" : "  " + Paragraph(command));
}

std::string PresentPage(const Json& page) {
  std::vector<std::string> headings;
  for (const Json& column : page["columns"].items()) headings.push_back(column["name"].text());
  Table table(headings);
  for (size_t i = 0; i < headings.size(); ++i) {
    if (Type::Parse(page["columns"].items()[i]["type"].text()).is_number()) table.AlignRight({i});
  }
  for (const Json& row : page["rows"].items()) {
    std::vector<std::string> cells;
    for (const Json& value : row.items()) cells.push_back(Shown(value));
    table.Add(std::move(cells));
  }
  return table.Render();
}

std::string PresentColumns(const Json& columns) {
  Table table({"column", "type", "notes", "alias", "description"});
  for (const Json& column : columns.items()) {
    std::vector<std::string> notes;
    if (!column["required"].is_null()) notes.emplace_back("required");
    if (!column["guessed"].is_null()) notes.emplace_back("guessed");
    if (!column["always_blank"].is_null()) notes.emplace_back("always blank");
    if (!column["zone"].is_null()) notes.push_back(column["zone"].text());
    if (!column["epoch"].is_null()) notes.push_back("epoch " + column["epoch"].text());
    table.Add({column["name"].text(), column["type"].text(), Join(notes),
               Shorten(column["alias"].text(), 60), column["description"].text()});
  }
  return table.Render("", true);
}

std::string PresentRelationships(const Json& reports) {
  std::string text;
  for (const Json& report : reports.items()) {
    const std::string examples = Listed(report["examples"]);
    text += Paragraph(fmt::format(
        "Relationship from {} ({}) to {}: {} matched, {} unmatched{}, {} blank.",
        report["from"].text(), Listed(report["columns"]), report["to"].text(),
        Count(report["matched"]), Count(report["unmatched"]),
        examples.empty() ? "" : " (such as " + Printable(examples) + ")", Count(report["blank"])));
  }
  return text;
}

std::string PresentLines(std::string_view prefix, const Json& sentences) {
  std::string text;
  for (const Json& sentence : sentences.items()) {
    const bool has_own_prefix = sentence.text().starts_with("Warning: ");
    text += fmt::format("{}{}\n", has_own_prefix ? "" : prefix, Printable(sentence.text()));
  }
  return text;
}

std::string PresentVersionsRead(const Json& readings) {
  std::vector<std::string> parts;
  for (const auto& [name, reading] : readings.members()) {
    std::vector<std::string> remarks = {PresentFreshness(reading)};
    if (!reading["built_from"].is_null()) remarks.push_back("built from " + PresentInputs(reading));
    if (!reading["behind"].is_null()) remarks.emplace_back("behind");
    remarks.push_back(Printable(reading["failure"].text()));
    std::erase(remarks, "");
    parts.push_back(fmt::format("{} at version {}{}", name, reading["version"].text(),
                                remarks.empty() ? "" : " (" + Join(remarks, "; ") + ")"));
  }
  return parts.empty() ? "" : fmt::format("Read {}.", Join(parts));
}

std::string PresentInputs(const Json& reading) {
  std::vector<std::string> inputs;
  for (const auto& [name, version] : reading["built_from"].members())
    inputs.push_back(name + " at " + version.text());
  return Join(inputs);
}

std::string PresentFreshness(const Json& reading) {
  if (reading["freshness"].text() == "unknown") return "";
  if (reading["freshness"].text() == "up_to_date") return "up to date";
  return fmt::format("out of date: {} old", Age(reading["age_seconds"].AsInt()));
}

std::string PresentCounts(const Json& counts) {
  std::vector<std::string> parts;
  for (const char* kind : {"added", "updated", "unchanged", "removed"}) {
    if (!counts[kind].is_null()) parts.push_back(Count(counts[kind]) + " " + kind);
  }
  return Join(parts);
}

}  // namespace varve::cli
