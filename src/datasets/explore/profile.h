// What each column of a version holds, in a few figures.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct CommonValue {
  Json value;
  int64_t count = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.value, {"value", "The value; long text is cut short."});
    field(self.count, {"count", "How many rows have it."});
  }
};

struct ColumnProfile {
  std::string name;
  Type type;
  int64_t blanks = 0;
  int64_t distinct = 0;
  bool estimated = false;
  Json least;
  Json greatest;
  std::vector<CommonValue> commonest;
  std::vector<int64_t> histogram;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The column."});
    field(self.type, {"type", "Its type."});
    field(self.blanks, {"blanks", "Rows in which it is null, or text of only spaces."});
    field(self.distinct, {"distinct", "How many different values it has, besides null."});
    field(self.estimated, {"estimated",
                           "With so many values, `distinct` is an estimate, and "
                           "`commonest` may miss some."});
    field(self.least, {"min", "The least value, leaving out NaN and infinities; null if none."});
    field(self.greatest, {"max", "The greatest."});
    field(self.commonest, {"commonest", "Up to ten values, the commonest first."});
    field(self.histogram, {"histogram",
                           "For numbers and times, the rows in each of up to 20 "
                           "equal steps from `min` to `max`."});
  }
};

struct Profile {
  int64_t rows = 0;
  std::vector<ColumnProfile> columns;

  void Fields(this auto& self, auto&& field) {
    field(self.rows, {"rows", "How many rows there are."});
    field(self.columns, {"columns", "Each column, in order."});
  }
};

Profile ProfileOf(const Session& session, const Dataset& dataset);

}  // namespace varve::datasets
