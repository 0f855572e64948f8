// A change of structure, read back in plain words.
#pragma once

#include <string>
#include <vector>

#include "datasets/structure/structure.h"

namespace varve::datasets {

struct ChangeInWords {
  std::vector<std::string> changes;
  std::vector<std::string> warnings;

  void Fields(this auto& self, auto&& field) {
    field(self.changes, {"changes", "What changes, a sentence each."});
    field(self.warnings, {"warnings", "What to watch out for."});
  }
};

// `from` has no columns for a dataset's first structure.
ChangeInWords DescribeChange(const Structure& from, const Structure& to, bool has_rows);

}  // namespace varve::datasets
