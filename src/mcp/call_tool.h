// One call of a tool, from its arguments to its result.
#pragma once

#include <variant>

#include "mcp/approval.h"
#include "mcp/tools.h"

namespace varve::mcp {

// A refusal is a result too, so that the model can read it. A job is waited for.
std::variant<Json, Question> CallTool(const Assistant& assistant, const Tool& tool,
                                      const Json& arguments, const Elicitation& elicitation);

}  // namespace varve::mcp
