// How much memory rows take, and cutting them into pieces of a bounded size.
#pragma once

#include <span>
#include <vector>

#include "base/batch.h"

namespace varve::delta {

constexpr int64_t kBatchRows = int64_t{64} * 1024;
constexpr int64_t kBatchBytes = int64_t{8} * 1024 * 1024;

// Counts only the rows of a slice, and not all that its buffers hold.
int64_t BytesOf(const arrow::RecordBatch& batch);

// Appends slices of at most kBatchRows rows and, unless they are one row, kBatchBytes. None is
// empty.
void AppendSlices(const Batch& batch, std::vector<Batch>& slices);

// What is left of a batch, whose first row has the number `first`, without the rows that have these
// ascending numbers. None is empty.
std::vector<Batch> RowsBut(const Batch& batch, int64_t first, std::span<const uint32_t> unwanted);

}  // namespace varve::delta
