// Actions as JSON: the lines of a commit, and the rows of a checkpoint.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "delta/table.h"

namespace varve::delta {

using ActionSink = std::function<void(const Json& action)>;

// Gives `sink` each line's action. A line that is not one, or that `sink` refuses with `bad_json`,
// is refused as damage to `source`. So is text with no action at all.
void ForEachActionLine(std::string_view text, std::string_view source, const ActionSink& sink);

// Adds an action to `commit`, whose `changes_data` should start as false. Ignores unknown actions
// and fields, and refuses a malformed one with `bad_json`.
void ReadAction(const Json& action, Commit& commit);

Commit ParseCommit(std::string_view text, std::string_view source);

// `commitInfo` comes first. Files are removed as of its `timestamp`.
std::string CommitText(const Commit& commit);

// Gives `sink` the actions that a checkpoint of `snapshot` holds, its files in their order.
void ForEachCheckpointAction(const Snapshot& snapshot, const ActionSink& sink);

}  // namespace varve::delta
