// The structures that a dataset has had.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct PastStructure {
  StructureVersion structure_version;
  std::string author;
  Instant changed_at;
  std::vector<std::string> changes;

  void Fields(this auto& self, auto&& field) {
    field(self.structure_version, {"structure_version", "Its number."});
    field(self.author, {"author", "Who approved it, or whose load brought it."});
    field(self.changed_at, {"changed_at", "When."});
    field(self.changes, {"changes", "How it differs from the one before, in words."});
  }
};

// As the asker sees each. Newest first.
std::vector<PastStructure> StructureHistory(const Session& session, const catalog::Entry& entry);

// As the asker sees it. Refuses with `no_such_version`.
Structure StructureAt(const Session& session, const catalog::Entry& entry,
                      StructureVersion version);

}  // namespace varve::datasets
