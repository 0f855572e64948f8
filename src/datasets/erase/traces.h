// What a workspace holds of erased rows outside their table.
#pragma once

#include <string>
#include <vector>

#include "datasets/erase/choice.h"

namespace varve::datasets {

// Removes the past queries, finished jobs and unused uploads that have a telltale in them, and
// takes the telltales out of stored failures, proposals and the audit log.
void RemoveMentions(Workspace& workspace, const Choice& choice);

// Removes what may hold any of its rows, and so needs no telltale: its exports and rejects files,
// its failed loads with their uploads, and the sketches of its columns.
void RemoveByProducts(Workspace& workspace, const catalog::Entry& entry);

// Has SQLite overwrite what was deleted from it. Gives what is left to do, if anything.
std::vector<std::string> OverwriteDeleted(catalog::Catalog& catalog);

// The datasets that have had rows from it by a query, at any remove. Sorted by name.
std::vector<catalog::Entry> CopiesOf(catalog::Catalog& catalog, const catalog::Entry& entry);

// A sentence for each place that may hold the rows, and that only a person can decide about.
std::vector<std::string> WhatStays(Workspace& workspace, const Choice& choice);

}  // namespace varve::datasets
