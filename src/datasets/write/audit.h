// Holds rows that are stored already to a structure's rules.
#pragma once

#include "datasets/dataset.h"
#include "datasets/write/drafts.h"
#include "datasets/write/rejections.h"

namespace varve::datasets {

// Adds to `rejections` every row that breaks the key, a required column or a check.
void Audit(const RowFiles& files, const Layout& layout, Rejections& rejections, uint64_t seed);

// The dataset's rows as files that suit `layout`: its own, or drafts where a plain Delta reader
// would otherwise go wrong. Refuses with `stored_rows_break_rules` if a value would not survive,
// or, when `audited`, if the rows break a rule.
RowFiles StoredUnder(Workspace& workspace, const Dataset& dataset, const Layout& layout,
                     bool audited, Drafts& drafts);

// Whether rows that keep the rules of `from` might break those of `to`.
bool TightensRules(const Structure& from, const Structure& to);

}  // namespace varve::datasets
