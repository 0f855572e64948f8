// Removing a dataset: first to the trash, where it keeps its name, and then for good.
#pragma once

#include <string>

#include "datasets/dataset.h"

namespace varve::datasets {

constexpr int64_t kDefaultTrashDays = 7;
constexpr int64_t kMostTrashDays = 30;

// Each gives the entry as it then is.

// Refuses with `in_use` while anything depends on it. No write lands after this returns.
catalog::Entry Trash(const Session& session, const std::string& name, int64_t days);

// Refuses while something that it depends on is in the trash.
catalog::Entry Untrash(const Session& session, const std::string& name);

// Ends a trashed dataset now, with all its versions.
catalog::Entry Purge(Workspace& workspace, const std::string& name);

// Refuses with `not_trashed` a live dataset, and with `not_found` one whose days are over.
catalog::Entry RequireTrashed(Workspace& workspace, const std::string& name);

// Purges a trashed dataset whose days are over. True if it is gone.
bool PurgeIfDue(Workspace& workspace, const catalog::Entry& entry);

// Where copies of a source's records are cached. They end with it.
inline std::string CopiesFolder(const std::string& source_id) { return "copies/" + source_id; }

// Removes a table that holds no name any more, and then its entry.
void FinishPurge(Workspace& workspace, const catalog::Entry& entry);

}  // namespace varve::datasets
