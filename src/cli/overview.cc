#include "cli/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

struct Habit {
  std::string_view theirs;
  std::string_view ours;
};
constexpr auto kHabits = std::to_array<Habit>({{"delete", "trash"},
                                               {"drop", "trash"},
                                               {"head", "preview"},
                                               {"import", "load"},
                                               {"init", "load"},
                                               {"log", "history"},
                                               {"ls", "list"},
                                               {"rm", "trash"},
                                               {"sql", "query"},
                                               {"version", "--version"}});

std::string Sentences(std::string_view group, std::span<const Command> commands) {
  Table table;
  for (const Command& command : commands) {
    if (command.group() == group) table.Add({std::string(command.name), std::string(command.help)});
  }
  return "COMMANDS:\n" + table.Render("  ");
}

}  // namespace

std::string Overview(std::span<const Command> commands) {
  Table groups;
  for (const std::string& word : WordsAfter("", commands)) {
    const std::vector<std::string> words = WordsAfter(word, commands);
    if (!words.empty()) groups.Add({word, Join(words)});
  }
  return fmt::format(
      "\n{}\nGROUPS:\n{}\nA group's commands have two words, as in `varve users add`. Give --help "
      "after any command or group.\n",
      Sentences("", commands), groups.Render("  "));
}

std::string GroupOverview(std::string_view group, std::span<const Command> commands) {
  return fmt::format("varve {} COMMAND ...\n\n{}", group, Sentences(group, commands));
}

std::vector<std::string> WordsAfter(std::string_view group, std::span<const Command> commands) {
  std::vector<std::string> words;
  for (const Command& command : commands) {
    if (!group.empty() && command.group() != group) continue;
    std::string word = Split(command.name, ' ')[group.empty() ? 0 : 1];
    if (!std::ranges::contains(words, word)) words.push_back(std::move(word));
  }
  return words;
}

std::string CommandMeant(std::string_view word, std::string_view group,
                         std::span<const Command> commands) {
  const auto* habit = std::ranges::find(kHabits, word, &Habit::theirs);
  if (group.empty() && habit != kHabits.end()) return fmt::format("Did you mean {}? ", habit->ours);
  return Suggestion(word, WordsAfter(group, commands));
}

}  // namespace varve::cli
