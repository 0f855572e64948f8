// A page of a dataset's rows, sorted and filtered.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"
#include "query/page.h"

namespace varve::datasets {

struct PreviewOptions {
  int64_t limit = 25;
  int64_t offset = 0;
  std::vector<std::string> sort;
  std::string where;
  std::vector<std::string> parameters;

  void Fields(this auto& self, auto&& field) {
    field(self.limit, {"limit", "How many rows; by default 25."});
    field(self.offset, {"offset", "How many to pass over first."});
    field(self.sort, {"sort", "Columns to sort by; COLUMN:desc sorts downward.", kCommas, "A,B"});
    field(self.where, {"where", "An SQL condition on the rows.", kPrivate, "CONDITION"});
    field(self.parameters,
          {"param", "A value for $NAME in that condition.", kPrivate, "NAME=VALUE"});
  }
};

struct Preview {
  query::Page page;
  int64_t total = 0;

  void Fields(this auto& self, auto&& field) {
    self.page.Fields(field);
    field(self.total, {"total", "How many rows there are to page through."});
  }
};

// Rows that tie are in order of the key, so that pages neither overlap nor skip. Refuses with
// `sql_not_allowed` a condition that reads other datasets, the time or randomness.
Preview PreviewOf(const Session& session, const Dataset& dataset, const PreviewOptions& options);

}  // namespace varve::datasets
