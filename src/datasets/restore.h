// Going back: a new version with an old one's rows, under today's structure and checks.
#pragma once

#include <string>

#include "datasets/write/writer.h"

namespace varve::datasets {

struct RestoreRequest {
  std::string name;
  std::string version;
  WriteOptions writing;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.version, {"version", "A version, its name, or a moment.", kPositional | kNeeded});
    self.writing.Fields(field);
  }
};

// The data is as old as that version's was.
Outcome Restore(const Session& session, const RestoreRequest& request);

}  // namespace varve::datasets
