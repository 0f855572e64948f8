// The operations that an assistant is offered, each with fewer fields and words of its own.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mcp/assistant.h"

namespace varve::mcp {

enum class Effect { kReads, kAdds, kOverwrites };
enum class Offered { kAlways, kOnServers, kWithFiles };

// Every answer has the first two. One that names no version has the third, if it is of a dataset.
constexpr FieldInfo kSummary = {"summary", "The answer in plain sentences."};
constexpr FieldInfo kCut = {"cut", "Part of the answer was left out, as the summary says."};
constexpr FieldInfo kLatest = {"latest", "The dataset's latest version, and how fresh it is."};

// Stands for the operation's uploads in a tool that is Offered::kWithFiles.
constexpr FieldInfo kFile = {"file", "Its path, within the folder that was shared.", kNeeded};

struct Tool {
  std::string_view name;
  std::string_view operation;
  Effect effect = Effect::kReads;
  std::string_view takes;  // Fields of the operation's request. `!` makes one needed.
  std::string_view description;
  std::string (*tell)(const Json& answer) = nullptr;  // From mcp/wording.h.
  std::string_view omits;                             // Fields of the answer, at any depth.
  Offered offered = Offered::kAlways;

  Shape Request() const;
  Shape Answer() const;
  bool IsOfferedTo(const Assistant& assistant) const;

  // As `tools/list` gives it.
  Json Listing() const;
};

std::span<const Tool> AllTools();

// The object's field of that name, or null.
const Shape* FieldOf(const Shape& object, std::string_view name);

}  // namespace varve::mcp
