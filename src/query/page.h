// Some rows of an answer, as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/batch.h"
#include "base/json.h"
#include "engine/select.h"

namespace varve::query {

struct Heading {
  std::string name;
  Type type;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The column's name."});
    field(self.type, {"type", "Its type."});
  }
};

struct Page {
  Page() = default;
  explicit Page(const Columns& from);

  // Takes rows until it has `most_rows`, or they weigh `most_bytes`. False once one is left out.
  bool Add(const Batch& batch, int64_t most_rows, size_t most_bytes = SIZE_MAX);

  std::vector<Heading> columns;
  std::vector<std::vector<Json>> rows;
  bool truncated = false;
  size_t bytes = 0;  // What the rows weigh.

  void Fields(this auto& self, auto&& field) {
    field(self.columns, {"columns", "The columns, in order."});
    field(self.rows, {"rows", "Each row as a list of values."});
    field(self.truncated, {"truncated", "There are more rows than these."});
  }
};

// The start of an answer, as much as Page::Add takes.
Page FirstPage(engine::Answer& answer, int64_t most_rows, size_t most_bytes);

// One row as an object, by column name.
Json RowObject(const Batch& batch, int64_t row, std::span<const Column> columns);

}  // namespace varve::query
