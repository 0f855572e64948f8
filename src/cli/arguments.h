// From a command line to an operation and its request. Commands and flags are derived from the
// operations table, so none is written here.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "operations/operation.h"

namespace varve::cli {

struct Invocation {
  std::optional<std::string> workspace;
  const operations::Operation* operation = nullptr;  // Null if there is only `text` to show.
  Json request;
  std::string text;  // Help, or the version.
};

// `words` starts with the program's name. Refuses wrong usage.
Invocation ParseArguments(std::span<const std::string> words,
                          std::span<const operations::Operation> table);

// Whether --json was given. It is known before parsing, so that a usage error is JSON too.
bool WantsJson(std::span<const std::string> words);

}  // namespace varve::cli
