// Rebuilding what a catalog has lost from the logs in storage, which it only reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/versions.h"
#include "catalog/names.h"
#include "custody/places.h"

namespace varve::custody {

struct RecoveredDataset {
  std::string name;
  catalog::DatasetKind kind = catalog::DatasetKind::kDelta;
  Version version;
  StructureVersion structure_version;
  int64_t rows = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.kind, {"kind", "Its kind."});
    field(self.version, {"version", "Its version."});
    field(self.structure_version, {"structure_version", "Its structure version."});
    field(self.rows, {"rows", "Its rows."});
  }
};

struct TableLeft {
  std::string name;
  std::string location;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The name that its dataset had."});
    field(self.location, {"location", "Where it still is."});
    field(self.reason, {"reason", "Why it was not recovered, and what to do."});
  }
};

struct Recovered {
  std::vector<RecoveredDataset> datasets;
  std::vector<TableLeft> left;
  std::optional<std::string> set_aside;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.datasets, {"datasets", "Those that the catalog lacked, or had wrong."});
    field(self.left, {"left", "Tables that are damaged or unfinished, or whose name another has."});
    field(self.set_aside, {"set_aside", "Where the damaged catalog now is."});
    field(self.notes, {"notes", "What only the catalog held, and so is lost."});
  }
};

// Adds each dataset that the catalog lacks, live and private, and mends the cache of those that it
// has. Of tables with one name, the last to be written gets it. A damaged SQLite catalog is renamed
// first; that and a lost one need the folder alone. Safe to interrupt and to repeat.
Recovered Recover(const Places& places);

}  // namespace varve::custody
