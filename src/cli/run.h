// The command line, from its words to its exit status.
#pragma once

#include <span>
#include <string>

namespace varve::cli {

// `words` starts with the program's name. Gives 0 if it was done, or the refusal's Blame.
int Run(std::span<const std::string> words);

}  // namespace varve::cli
