#include "query/page.h"

#include <arrow/record_batch.h>

#include "base/cells.h"
#include "query/cache.h"

namespace varve::query {

namespace {

std::vector<Json> RowValues(const arrow::RecordBatch& batch, int64_t row,
                            const std::vector<Heading>& columns) {
  const arrow::ArrayVector& arrays = batch.columns();
  std::vector<Json> values;
  values.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i)
    values.push_back(CellJson(*arrays[i], row, columns[i].type));
  return values;
}

}  // namespace

Page::Page(const Columns& from) {
  for (const Column& column : from) columns.push_back({column.name, column.type});
}

bool Page::Add(const Batch& batch, int64_t most_rows, size_t most_bytes) {
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    truncated = bytes >= most_bytes || std::ssize(rows) == most_rows;
    if (truncated) return false;
    for (const Json& value : rows.emplace_back(RowValues(*batch, row, columns)))
      bytes += Weight(value);
  }
  return true;
}

Page FirstPage(engine::Answer& answer, int64_t most_rows, size_t most_bytes) {
  Page page(answer.columns());
  while (const Batch batch = answer.Next()) {
    if (!page.Add(batch, most_rows, most_bytes)) break;
  }
  return page;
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
