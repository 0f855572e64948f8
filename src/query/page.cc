#include "query/page.h"

#include <arrow/record_batch.h>

#include "base/cells.h"

namespace varve::query {

Page::Page(const Columns& from) {
  for (const Column& column : from) columns.push_back({column.name, column.type});
}

bool Page::Add(const Batch& batch, int64_t most) {
  const arrow::ArrayVector& arrays = batch->columns();
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    if (std::ssize(rows) == most) {
      truncated = true;
      return false;
    }
    std::vector<Json>& values = rows.emplace_back();
    values.reserve(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      values.push_back(CellJson(*arrays[i], row, columns[i].type));
    }
  }
  return true;
}

Json RowObject(const Batch& batch, int64_t row, std::span<const Column> columns) {
  const arrow::ArrayVector& arrays = batch->columns();
  std::vector<Json::Member> members;
  members.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    members.emplace_back(columns[i].name, CellJson(*arrays[i], row, columns[i].type));
  }
  return Json::Object(std::move(members));
}

}  // namespace varve::query
