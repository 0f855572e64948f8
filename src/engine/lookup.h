// What a SELECT of one table plainly asks for, so that files without it need not be opened.
#pragma once

#include <string>
#include <vector>

#include "engine/select.h"

namespace varve::engine {

// Every row that the answer rests on has one of these values, each a string or a whole number.
struct Lookup {
  std::string column;  // As the SQL spells it.
  std::vector<Json> values;
};

// From each `column = value` and short `column IN (values)` that WHERE joins by AND. None if the
// statement has a join, subquery, CTE or sample.
std::vector<Lookup> LookupsOf(const Select& select, const Parameters& parameters);

}  // namespace varve::engine
