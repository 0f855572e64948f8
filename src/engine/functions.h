// The functions that SQL may call. Any other is refused, so a newer DuckDB adds none by itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace varve::engine {

enum class FunctionKind {
  kScalar,
  kAggregate,
  kWindow,
  kUnnesting,  // Makes several rows of one.
};

// For calls in an expression, operators included. Case is ignored.
std::optional<FunctionKind> FindFunction(std::string_view name);
std::vector<std::string> FunctionNames();

// Whether DuckDB plans several copies of an argument, so that nested calls multiply.
bool RepeatsArguments(std::string_view name);

// Whether a call with this many arguments uses the time or randomness.
bool Varies(std::string_view name, size_t arguments);

// Whether DuckDB reads the time for a name that it parses as a column's, as current_timestamp.
bool IsClockWord(std::string_view name);

// For calls in FROM.
bool IsTableFunction(std::string_view name);
std::vector<std::string> TableFunctionNames();

}  // namespace varve::engine
