// A policy's row filter: from its text to a guarded condition.
#pragma once

#include <string_view>

#include "engine/parse.h"
#include "engine/select.h"

namespace varve::engine {

struct Filter {
  Statement statement;
  Expression condition;

  // The condition as true, false or null, and null wherever it would fail.
  Expression Tried() const;

  // A value for each parameter that it uses: the asker's, or else `absent`.
  Parameters ParametersFrom(const Parameters& asker, const Json& absent = {}) const;
};

// Refuses as Select does; and with `sql_not_allowed` further clauses, subqueries, stars, and the
// time and randomness.
Filter ParseFilter(std::string_view condition);

}  // namespace varve::engine
