// Suggestions that need no model. They go by the words in a name, and know only English.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/column.h"

namespace varve::assist {

// "Customer ID" for CustomerId or cust_id.
std::string AliasByRules(std::string_view name);

// A column's name in lowercase: margin_pct for "Margin (%)". Empty if the header has no word.
std::string NameByRules(std::string_view header);

// The words of the dataset's name, then the subjects that its columns point to.
std::vector<std::string> TagsByRules(std::string_view name, std::span<const Column> columns);

}  // namespace varve::assist
