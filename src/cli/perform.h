// Runs an operation's command, on the folder or on a server, and shows its answer.
#pragma once

#include <span>

#include "cli/command.h"

namespace varve::cli {

void Perform(const Invocation& invocation, std::span<const operations::Operation> table);

}  // namespace varve::cli
