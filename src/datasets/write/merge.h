// Replace, append, upsert and edit: which rows stay, which go, and what that counts as.
#pragma once

#include <optional>

#include "datasets/record.h"
#include "datasets/structure/layout.h"
#include "datasets/write/feeding.h"
#include "datasets/write/stage.h"

namespace varve::datasets {

struct MergeRules {
  Mode mode = Mode::kAppend;

  // For an edit, which appends: the stored rows that it deletes or gives new values.
  std::optional<RowSet> released;

  // How many incoming rows are new values for released ones. With any, two rows that end up
  // identical under one key are refused rather than counted once.
  int64_t updates = 0;

  const Feeding* feeding = nullptr;
};

struct Merged {
  Sides sides;
  RowSet dropped;  // Stored rows that go, and incoming rows that are not needed.
  Counts counts;
  int64_t repeats = 0;  // Incoming rows that copied an earlier one, and count once.
};

// Works out the merge and writes nothing. Rows that break the key or a `unique` check go to
// `rejections`.
Merged Merge(RowFiles stored, const Staged& incoming, const Layout& layout, const MergeRules& rules,
             Rejections& rejections, uint64_t seed);

// The dataset's files after the merge. Only those that lose some of their rows are written again,
// or get a deletion vector if the structure asks for those.
RowFiles WriteMerged(const Merged& merged, const Layout& layout, Drafts& drafts);

}  // namespace varve::datasets
