// How SQL reads a dataset.
#pragma once

#include "datasets/dataset.h"
#include "engine/lookup.h"

namespace varve::datasets {

// `_extra` can be named as soon as the structure would keep one.
Columns ReadableColumns(const Dataset& dataset);

// Its columns and files, behind the asker's policies.
engine::Binding BindingFor(const Session& session, const Dataset& dataset);

// Takes out of its snapshot the files whose statistics rule out a lookup.
void DropFilesWithout(std::span<const engine::Lookup> lookups, Dataset& dataset);

}  // namespace varve::datasets
