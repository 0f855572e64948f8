// Rereads a dataset from its first commit, and trusts nothing that was cached.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct Verified {
  std::string name;
  Version version;
  int64_t rows = 0;
  int64_t commits = 0;
  int64_t files = 0;
  std::vector<std::string> verified;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.version, {"version", "Its version."});
    field(self.rows, {"rows", "Its rows."});
    field(self.commits, {"commits", "The commits that were replayed."});
    field(self.files, {"files", "The data files that were reread."});
    field(self.verified, {"verified", "The rules that its rows were held to."});
  }
};

// Checks one dataset, or all that the asker maintains: the log and its checkpoints, each version's
// counts, the checksum of every file that a kept version needs, and the current rows against the
// key and checks. Refuses with `damaged` and a problem for each finding, which names the versions
// that it affects. For an admin who names no dataset, it checks a SQLite catalog too.
std::vector<Verified> Verify(const Session& session, const std::optional<std::string>& name);

}  // namespace varve::datasets
