// Putting a proposal before a person, by elicitation.
//
// A yes comes from the client, never from a tool's arguments. It counts only on a folder, whose
// owner started that client. On a server the client holds an assistant's key, which must not be
// enough, so the person is sent to the Approvals page and decides in a session of their own.
#pragma once

#include <string>
#include <variant>

#include "mcp/assistant.h"

namespace varve::mcp {

// The client is to ask this, and then repeat its call with `state` and the person's reply.
struct Question {
  Json params;  // Of `elicitation/create`.
  std::string state;
};

struct Elicitation {
  Json capability;    // As the client declared it; null if it cannot ask.
  Json reply;         // Null unless the call is a repeat.
  std::string state;  // A reply counts only for a question that was asked, and its proposal.
};

// The newest proposal for that name, as it stands after any decision; or what to ask first.
std::variant<Json, Question> SeekApproval(const Assistant& assistant, const std::string& name,
                                          const Elicitation& elicitation);

// Follows "Ask the user to".
std::string WhereToDecide(const Assistant& assistant, const std::string& name);

}  // namespace varve::mcp
