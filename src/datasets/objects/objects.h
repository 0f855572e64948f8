// Object datasets: any files, with no structure.
//
// The table has a row of path, size and hash for each file, and the content lies in blobs/ under
// that hash. So history, diffs and restores are those of any dataset. A code dataset is one
// that holds a single file, which is never run.
#pragma once

#include <optional>
#include <string>

#include "datasets/load.h"
#include "formats/input.h"

namespace varve::datasets {

constexpr size_t kCodeBytes = size_t{1} << 20U;

Structure ObjectStructure();

// Each refuses with `wrong_kind`. `task` follows "so you cannot".
void RequireRows(const Dataset& dataset, std::string_view task);
void RequireObjects(const Dataset& dataset);

// One attempt at a load. A file's path is its name, or only the last part of a name that is
// absolute or leads upward. The default mode replaces files of the same path.
std::optional<Outcome> StoreObjects(const Session& session, const Dataset& dataset,
                                    const LoadRequest& request,
                                    std::span<const formats::Input> inputs, Changeset changeset);

}  // namespace varve::datasets
