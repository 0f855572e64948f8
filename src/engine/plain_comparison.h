// The asker's conditions that are safe to test on rows which the asker may not see.
#pragma once

#include "engine/tree.h"

namespace duckdb {
class Expression;
class LogicalGet;
}  // namespace duckdb

namespace varve::engine {

// The condition again, unbound, if it is a comparison, BETWEEN or IN of nothing but the scan's
// columns and constants of their own type. Such a test has no cast or call, and so cannot fail.
// Else null.
Expression PlainComparison(const duckdb::Expression& condition, const duckdb::LogicalGet& scan);

}  // namespace varve::engine
