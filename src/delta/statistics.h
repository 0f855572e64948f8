// What the log's statistics prove about a file. A missing or doubtful bound proves nothing.
#pragma once

#include <arrow/type_fwd.h>

#include <span>

#include "base/column.h"
#include "delta/actions.h"

namespace varve::delta {

// For each of `files`: false only if it cannot hold a row that equals, in all of `columns`, a row
// of one of `others`.
std::vector<bool> MayShareValues(std::span<const DataFile> files, std::span<const DataFile> others,
                                 std::span<const Column> columns);

// False only if the file cannot hold, in `column`, the value or null at `row` of `values`, which
// has the column's type.
bool MayHold(const DataFile& file, const Column& column, const arrow::Array& values, int64_t row);

// True only if the file has no value at all in `column`.
bool IsAllNull(const DataFile& file, const Column& column);

}  // namespace varve::delta
