// The lists of commands that help shows.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace varve::cli {

// Each one-word command with its sentence, then each group on one line.
std::string Overview(std::span<const Command> commands);

std::string GroupOverview(std::string_view group, std::span<const Command> commands);

// What may follow a group's name, or with no group the program's.
std::vector<std::string> WordsAfter(std::string_view group, std::span<const Command> commands);

// As base/text.h's Suggestion, for a word that is no command. It knows other programs' words too.
std::string CommandMeant(std::string_view word, std::string_view group,
                         std::span<const Command> commands);

}  // namespace varve::cli
