// Compaction: many small files become a few, and deletion vectors are folded away. The rows stay
// the same, and there is no new version.
#pragma once

#include <string>

#include "datasets/dataset.h"

namespace varve::datasets {

struct Optimized {
  std::string name;
  Version version;
  int64_t files_before = 0;
  int64_t files_after = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.version, {"version", "Its version, which has not changed."});
    field(self.files_before, {"files_before", "How many files held its rows."});
    field(self.files_after, {"files_after", "How many do now."});
  }
};

size_t CountSmallFiles(const Dataset& dataset);

// The small files stay, for the versions that were written with them.
Optimized Optimize(const Session& session, const std::string& name);

// Whether the file has the values of a column that the layout has lost. Optimize leaves none such.
bool HoldsDroppedColumn(const Layout& layout, const RowFile& file);

}  // namespace varve::datasets
