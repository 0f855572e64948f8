// How a request's field is spelled on the command line.
#pragma once

#include <span>
#include <string>

#include "base/json.h"
#include "base/shape.h"

namespace varve::cli {

// A password is typed at a prompt or piped in, since other users can see a command's words. One
// that is not needed has a flag, --ask-password, that brings the prompt.
bool IsPassword(const FieldInfo& field);

// "--as-of" for the field as_of, or "NAME" for an argument.
std::string FlagName(const FieldInfo& field);

// What stands for its value in help.
std::string Placeholder(const Shape& shape);

// The field's value, from the text given each time that the flag appeared. Refuses wrong usage.
Json FlagValue(const Shape& shape, std::span<const std::string> texts);

// The command `words` with `flags` added or given new values, quoted for a shell.
std::string CommandWith(std::span<const std::string> words, std::span<const std::string> flags,
                        const Shape& request);

}  // namespace varve::cli
