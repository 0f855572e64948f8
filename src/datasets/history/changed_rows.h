// The rows in which two states of a dataset differ, as a table of their own.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/write/drafts.h"
#include "engine/select.h"

namespace varve::datasets {

class ChangedRows {
 public:
  // `ignored` are labels of columns whose changes do not count. Each side is what the asker
  // sees of it, so a change to what is withheld is none.
  ChangedRows(const Session& session, const Dataset& from, const Dataset& to,
              const std::vector<std::string>& ignored);

  const Counts& counts() const { return counts_; }
  const Layout& layout() const { return layout_; }

  // The layout's stored columns, then `_change`: "removed", "added", or for an updated row
  // "before" and, next, "after". In order of the key, if there is one.
  std::unique_ptr<engine::Answer> Read() const;

 private:
  const Session& session_;
  Drafts scratch_;
  Layout layout_;
  Columns columns_;
  Counts counts_;
  RowFiles files_;
};

}  // namespace varve::datasets
