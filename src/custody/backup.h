// A copy of a workspace as it was at one moment, taken while it is served and written to.
#pragma once

#include <string>
#include <vector>

#include "custody/copier.h"
#include "custody/places.h"

namespace varve::custody {

// A vacuum, purge or erasure can remove what a backup was about to copy. It then goes on from a
// newer moment, this often.
constexpr int kMostBackupMoments = 50;

struct BackupRequest {
  std::string place;

  void Fields(this auto& self, auto&& field) {
    field(self.place,
          {"place", "A new folder, or one that holds an earlier backup.", kPositional | kNeeded});
  }
};

struct BackedUp {
  std::string place;
  Instant taken_at;
  Copied copied;
  int64_t removed = 0;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.place, {"place", "The folder, which is now a workspace."});
    field(self.taken_at, {"taken_at", "The moment that it holds."});
    self.copied.Fields(field);
    field(self.removed, {"removed", "Files of the earlier backup that nothing needs any more."});
    field(self.notes, {"notes", "What else there is to keep, or to know."});
  }
};

// Makes the place a folder workspace with the same catalog, kept versions, and uploads of
// unfinished jobs. Until it is whole, an earlier backup there stays as it was. Refuses with
// `other_backup` a place that holds anything that the workspace does not know of, and with
// `damaged`.
BackedUp Backup(const Places& source, const BackupRequest& request);

}  // namespace varve::custody
