// Stored rows under other columns than they were written with.
#pragma once

#include "base/json.h"
#include "datasets/rows/row_file.h"
#include "datasets/structure/layout.h"
#include "formats/convert.h"
#include "formats/reader.h"

namespace varve::datasets {

// One batch from a converted array for each column. Their faults go to `faults`, in order of rows.
Batch Assemble(const Columns& columns, std::vector<formats::Converted> values, int64_t rows,
               std::vector<formats::Fault>& faults);

// Columns are matched by name and converted exactly, and a value that would not survive is a
// fault. A column that `from` lacks is filled from `_extra`, else null. `memory` is how the
// dataset's files were read, which says how values in `_extra` are spelled.
formats::Block Reshape(const Batch& batch, const Columns& from, const Columns& to,
                       const Json& memory);

// All of the files' rows, reshaped. Lines count the rows from 1.
formats::BlockStream ReshapedRows(RowFiles files, Columns from, Columns to, Json memory);

// What the stored rows would put in one column.
enum class Fit { kNoValues, kAllFit, kSomeLost };
Fit FitOf(const RowFiles& files, const Columns& from, const Column& to, const Json& memory);

// Whether a plain Delta reader would misread these files under the new layout's schema, or miss
// values that `_extra` holds for a new column.
bool NeedsRewrite(const RowFiles& files, const Layout& from, const Layout& to, const Json& memory);

}  // namespace varve::datasets
