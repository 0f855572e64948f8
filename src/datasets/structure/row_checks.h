// The rules that one row keeps or breaks by itself: a key and required columns that have values,
// `not_blank` and `one_of`. Rules between rows are in rows/match.h.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "datasets/structure/structure.h"
#include "formats/block.h"

namespace varve::datasets {

class RowChecks {
 public:
  explicit RowChecks(const Structure& structure);

  // Adds a fault for each rule that a row breaks, unless the cell or row has one already. The
  // block's columns start with the structure's. Safe from several threads.
  void Apply(formats::Block& block) const;

 private:
  struct Rule {
    enum Test { kHasValue, kNotBlank, kOneOf };

    Test test;
    size_t column;
    Type type;
    std::string name;
    std::string detail;
    std::set<std::string, std::less<>> allowed;

    void Apply(const arrow::Array& values, std::vector<formats::Fault>& faults) const;
  };

  std::vector<Rule> rules_;
};

// What a write under this structure has verified, for its answer.
std::vector<std::string> DescribeRules(const Structure& structure);

}  // namespace varve::datasets
