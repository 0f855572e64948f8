// DuckDB's errors, rewritten for the person who wrote the SQL.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace varve::engine {

struct Fault {
  enum Kind { kSyntax, kMeaning, kValue, kFile, kMemory, kPolicy, kInternal };

  Kind kind = kInternal;
  std::string message;
  std::optional<size_t> position;  // A byte of the SQL.
};

// What is known of the statement that failed.
struct FaultContext {
  std::string sql;
  std::vector<std::string> columns;                  // To suggest from.
  std::map<std::string, std::string> table_of_path;  // To keep paths out of messages.
  std::string spill_folder;
};

// The result shows no path and no private name.
Error Explain(const Fault& fault, const FaultContext& context);

Error UnknownColumn(std::string_view name, std::optional<size_t> position,
                    const FaultContext& context);

// Says nothing of the policy, which the asker may not read.
Error PolicyUnusable();

// Each is `sql_too_deep`.
Error TooDeep();
Error TooIntricate();

}  // namespace varve::engine
