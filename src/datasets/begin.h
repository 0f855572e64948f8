// Where a write that may create its dataset starts. A new dataset has a fresh id and holds no name
// until its first commit.
#pragma once

#include "datasets/dataset.h"

namespace varve::datasets {

constexpr FieldInfo kCollectionField = {"collection", "Where a new dataset goes: a path or an id.",
                                        0, "PATH"};

// In place of a collection: at the top, and private. No path is spelled so.
constexpr const char* kPrivately = "//private";

// The live dataset of that name, which the asker must be able to write to. Or else a new one in
// `collection`, where they must be able to create. Refuses a name that is in the trash, and with
// `name_taken` that of a dataset which they do not see.
catalog::Entry EntryToWrite(const Session& session, const DatasetName& name,
                            const std::string& collection);
Dataset OpenOrBegin(const Session& session, const DatasetName& name, const std::string& collection);

// The live thing of that name, which the asker must be able to propose to, or else a new one that
// belongs to `parent`.
catalog::Entry EntryBeside(const Session& session, const DatasetName& name,
                           const catalog::Entry& parent);

// Whether its first rows are to give it columns: it has no structure, or only the placeholder.
bool AwaitsColumns(const Dataset& dataset);

// A new one. Refuses with `name_taken` the name of a live one.
Dataset BeginUnlessTaken(const Session& session, const DatasetName& name,
                         const std::string& collection);

// Records a new one in the catalog, as its creator's.
void Register(const Session& session, const catalog::Entry& entry);

}  // namespace varve::datasets
