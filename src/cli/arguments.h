// From a command line to a command and its request. Flags are derived from the request's fields, so
// only those that every command takes are written here.
#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace varve::cli {

// `words` starts with the program's name. A group's name alone stands for its `list`. Refuses wrong
// usage.
Invocation ParseArguments(std::span<const std::string> words, std::span<const Command> commands);

// Whether --json was given. It is known before parsing, so that a usage error is JSON too.
bool WantsJson(std::span<const std::string> words);

}  // namespace varve::cli
