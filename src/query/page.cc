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

bool Page::Add(const Batch& batch, int64_t most) {
  for (int64_t row = 0; row < batch->num_rows(); ++row) {
    if (std::ssize(rows) == most) {
      truncated = true;
      return false;
    }
    rows.push_back(RowValues(*batch, row, columns));
  }
  return true;
}

Page FirstPage(engine::Answer& answer, int64_t most_rows, size_t most_bytes) {
  Page page(answer.columns());
  size_t bytes = 0;
  while (const Batch batch = answer.Next()) {
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      page.truncated = bytes >= most_bytes || std::ssize(page.rows) == most_rows;
      if (page.truncated) return page;
      for (const Json& value : page.rows.emplace_back(RowValues(*batch, row, page.columns)))
        bytes += Weight(value);
    }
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
