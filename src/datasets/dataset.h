// A dataset as it stands at one commit of its log.
#pragma once

#include <string>

#include "catalog/names.h"
#include "datasets/record.h"
#include "datasets/rows/row_file.h"
#include "datasets/structure/layout.h"
#include "datasets/workspace.h"
#include "delta/table.h"
#include "query/reading.h"

namespace varve::datasets {

struct Dataset {
  catalog::Entry entry;
  delta::Table table;
  delta::Snapshot snapshot;
  Layout layout;
  CommitRecord record;  // Of that commit.

  const std::string& name() const { return entry.name.ToString(); }
  const Structure& structure() const { return layout.structure; }
  const Standing& standing() const { return record.standing; }

  // False until its first structure is approved. Its log is empty until then.
  bool HasStructure() const { return snapshot.version.value >= 0; }

  // Refuses with `unsupported_feature` a table that has got partitions or column mapping.
  RowFiles Files() const;
};

// Where the dataset's table is: tables/NAME-ID.
delta::Table TableOf(Workspace& workspace, const catalog::Entry& entry);

// As it is now. Each first looks for commits that the catalog has not seen.
Dataset Open(Workspace& workspace, const catalog::Entry& entry);
Dataset Open(Workspace& workspace, std::string_view name);

// The same, but refuses with `not_approved` one that has no structure yet.
Dataset OpenStructured(Workspace& workspace, std::string_view name);
void RequireStructure(const Dataset& dataset);

// Refuses with `wrong_kind` what is built on others. `task` follows "so you cannot".
void RequireOwnRows(const catalog::Entry& entry, std::string_view task);

// As it was at a commit whose record is known.
Dataset OpenAt(Workspace& workspace, const catalog::Entry& entry, LogVersion log_version,
               CommitRecord record);

// Its version and age. Data is out of date when it is over one and a half refresh periods old.
query::Reading ReadingOf(const Standing& standing, Instant now);

// The same of a dataset's latest state, which is as fresh as its last good sync if it has a feed.
query::Reading LatestReading(const Session& session, const catalog::Entry& entry,
                             const Standing& standing);

}  // namespace varve::datasets
