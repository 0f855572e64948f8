// The streaming half of a write: blocks are checked row by row and written as draft files, in
// parallel and in order. What needs all rows at once is done afterwards, from those files.
#pragma once

#include <functional>
#include <vector>

#include "datasets/structure/layout.h"
#include "datasets/write/drafts.h"
#include "datasets/write/rejections.h"
#include "formats/reader.h"

namespace varve::datasets {

// Where each staged row came from, in little space when rows lie evenly in their files.
class Origins {
 public:
  void Add(Origin origin);
  Origin Of(int64_t row) const;

 private:
  struct Run {
    int64_t first_row;
    Origin first;
    int64_t stride;
  };

  std::vector<Run> runs_;
  int64_t rows_ = 0;
};

struct Staged {
  RowFiles files;  // The good rows, in order.
  Origins origins;
  int64_t rows_read = 0;         // Bad ones too.
  bool keys_distinct = false;    // Proved on the way, by ascending keys.
  std::vector<bool> has_values;  // For each column.
};

struct Staging {
  const Structure& structure;
  const Columns& columns;  // The blocks': the structure's, then perhaps `_extra`.
  Drafts& drafts;
  Rejections& rejections;
  std::function<void(uint64_t bytes, int64_t rows)> progress;  // May be empty.
  bool checks_rows = true;                    // If not, only the blocks' own faults are rejected.
  std::function<bool(int64_t line)> removes;  // Of such a row only the key counts. May be empty.
};

Staged Stage(formats::BlockStream blocks, const Staging& staging);

// Writes blocks that have the layout's stored columns and no faults, and checks no rule.
RowFiles Copy(formats::BlockStream blocks, const Layout& layout, Drafts& drafts);

// The size in memory of the rows in one file. Files of some tens of megabytes keep rewrites cheap.
constexpr int64_t kFileBytes = 40 << 20;

}  // namespace varve::datasets
