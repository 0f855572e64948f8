// Questions for the person at the terminal. With no terminal, each reads a line of standard input.
#pragma once

#include <string>
#include <string_view>

namespace varve::cli {

bool HasTerminal();

// `label` is such as "Name". Each refuses wrong usage if the input has ended.
std::string Ask(std::string_view label);

// It is not shown as it is typed.
std::string AskSecret(std::string_view label);

// At a terminal it is asked twice, and refused if the two differ.
std::string AskNewSecret(std::string_view label);

}  // namespace varve::cli
