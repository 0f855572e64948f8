// DuckDB's nested values, and its lenient JSON, as strict JSON on one line.
#pragma once

#include <string>
#include <string_view>

namespace duckdb {
class Value;
}  // namespace duckdb

namespace varve::engine {

// A struct or map is an object, and a list or a struct with no names is an array. Numbers keep all
// their digits. Other values are strings, written as base/cells.h writes them.
void AppendValueJson(const duckdb::Value& value, std::string& out);

// Drops line breaks and trailing commas, and quotes NaN and Infinity. The rest stays as it is.
void AppendStrictJson(std::string_view json, std::string& out);

}  // namespace varve::engine
