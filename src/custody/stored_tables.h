// What storage alone says of a workspace's datasets.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::custody {

struct StoredTable {
  catalog::Entry entry;  // Its id, name, kind, generation and time of creation.
  std::string folder;
  std::string damage;  // What is wrong with its commits, if anything.

  // As far as its commits can be read.
  std::vector<std::optional<datasets::CommitRecord>> records;  // Nothing for another engine's.
  datasets::CommitRecord newest;                               // Of varve's own.
};

// Calls `visit` with the table of each dataset that has committed anything: of the tables that
// erasures have given it, the last whole one. Other folders under tables/ are passed over.
void ForEachStoredTable(datasets::Workspace& workspace,
                        const std::function<void(StoredTable)>& visit);

// Says which tables the catalog does not know, if there are any. It reads no log.
std::optional<std::string> NoteOnUnknownTables(datasets::Workspace& workspace);

}  // namespace varve::custody
