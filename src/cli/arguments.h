// From a command line to a command and its request. Flags are derived from the request's fields, so
// only those that every command takes are written here.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"

namespace varve::cli {

// `words` starts with the program's name. A group's name alone stands for its `list`, and the word
// `help` for --help. Refuses wrong usage.
Invocation ParseArguments(std::span<const std::string> words, std::span<const Command> commands);

// What the first words of a command line have settled, and the flags that may follow them.
struct Prospect {
  struct Flag {
    std::string name;  // With its dashes.
    std::string help;
    bool takes_value = false;
  };

  std::string named;  // The group or the command; empty if there is none yet.
  const Command* command = nullptr;
  bool has_arguments = false;
  std::vector<Flag> flags;
};
Prospect ProspectAfter(std::span<const std::string> words, std::span<const Command> commands);

// Whether --json was given. It is known before parsing, so that a usage error is JSON too.
bool WantsJson(std::span<const std::string> words);

}  // namespace varve::cli
