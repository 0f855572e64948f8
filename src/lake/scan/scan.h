// Bringing the catalog up to date with a source.
#pragma once

#include <string>
#include <vector>

#include "lake/source.h"

namespace varve::lake {

struct ScanRequest {
  std::string name;
  bool all = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The source.", kPositional | kNeeded});
    field(self.all, {"all", "Read everything again, changed or not."});
  }
};

struct Trouble {
  std::string path;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    field(self.path, {"path", "The resource."});
    field(self.reason, {"reason", "Why it cannot be read, or does not fit its neighbours' set."});
  }
};

struct Scanned {
  std::string source;
  Counts counts;
  int64_t listed = 0;
  int64_t read = 0;
  int64_t removed = 0;
  std::vector<Stage> stages;
  std::vector<Trouble> troubles;

  void Fields(this auto& self, auto&& field) {
    field(self.source, {"source", "The source."});
    self.counts.Fields(field);
    field(self.listed, {"listed", "How many files, tables and views the source has."});
    field(self.read, {"read", "How many were new or had changed, and so were read."});
    field(self.removed, {"removed", "How many have gone."});
    field(self.stages, {"stages", "What each stage went through."});
    field(self.troubles, {"troubles", "The first that failed or do not fit."});
  }
};

// A resource that cannot be read is marked, and the scan goes on. If the source itself fails, what
// was cataloged stays, and the next scan goes on from there. Scans of one source take turns.
Scanned Scan(const Session& session, const ScanRequest& request);

// Lists one cataloged folder or file set again, and reads nothing. Refuses with `busy` during a
// scan.
void Refresh(const Session& session, const catalog::Entry& source, const std::string& folder);

}  // namespace varve::lake
