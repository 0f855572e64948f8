// Rows in memory. Arrow record batches are what passes between the parts.
//
// A column's Type decides its Arrow type: text and json are utf8, decimal is decimal128, date is
// date32, time is time64[us], timestamp is timestamp[us, UTC] and a list's items are nullable
// and called "element". Since a batch cannot tell text from json, its Columns travel beside it.
#pragma once

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include <memory>
#include <span>
#include <vector>

#include "base/column.h"

namespace varve {

using Array = std::shared_ptr<arrow::Array>;
using Batch = std::shared_ptr<arrow::RecordBatch>;

// Each throws a machine failure if Arrow failed.
void Check(const arrow::Status& status);

template <class T>
T Check(arrow::Result<T> result) {
  Check(result.status());
  return std::move(result).ValueUnsafe();
}

std::shared_ptr<arrow::DataType> ArrowType(const Type& type);

// Every field is nullable: it is the checks that enforce `required`.
std::shared_ptr<arrow::Schema> ArrowSchema(std::span<const Column> columns);

Batch MakeBatch(std::span<const Column> columns, std::vector<Array> arrays, int64_t rows);

Array NullArray(const Type& type, int64_t rows);

Array TextArray(std::span<const std::string> values);

// The rows at these positions, in this order.
Batch TakeRows(const Batch& batch, std::span<const uint32_t> positions);

}  // namespace varve
