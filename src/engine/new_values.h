// The values that an edit writes, kept from DuckDB's rounding casts.
#pragma once

#include <string_view>

#include "engine/select.h"
#include "engine/tree.h"

namespace varve::engine {

// A literal or plain parameter as a text constant with all its digits, and NULL as a null text.
// Null for any other expression.
Expression LiteralAsText(const duckdb::ParsedExpression& value, std::string_view sql,
                         const Parameters& parameters);

// A VALUES list in FROM gives each column one type. Refuses with `bad_sql` a literal that this
// type would change.
void CheckValuesLists(Query& query, std::string_view sql, const Parameters& parameters);

}  // namespace varve::engine
