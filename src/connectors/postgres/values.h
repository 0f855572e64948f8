// From PostgreSQL's types and spellings to ours.
#pragma once

#include <string>
#include <string_view>

#include "base/column.h"
#include "connectors/postgres/link.h"

namespace varve::connectors::postgres {

// A type that we lack is text, and so is a `numeric` that states no precision.
Column ColumnFor(const Field& field);
bool IsOpenNumeric(const Field& field);

// The value as TextRows wants it. The result may lie in `scratch`.
std::string_view Respelled(std::string_view value, const Type& type, std::string& scratch);

// Splits whole rows of COPY's text format.
TextRows SplitCopy(std::string_view text, const Columns& columns);

}  // namespace varve::connectors::postgres
