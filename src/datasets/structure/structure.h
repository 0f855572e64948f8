// A dataset's structure: its columns, and the rules that its rows keep.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/column.h"
#include "base/json.h"

namespace varve::datasets {

enum class Mode { kReplace, kAppend, kUpsert };
constexpr auto Spellings(Mode) { return Spelled("replace", "append", "upsert"); }

enum class Refresh { kHourly, kDaily, kWeekly, kMonthly, kQuarterly, kYearly };
constexpr auto Spellings(Refresh) {
  return Spelled("hourly", "daily", "weekly", "monthly", "quarterly", "yearly");
}

enum class CheckKind { kNotBlank, kUnique, kOneOf };
constexpr auto Spellings(CheckKind) { return Spelled("not_blank", "unique", "one_of"); }

struct RowCheck {
  CheckKind kind = CheckKind::kNotBlank;
  std::vector<std::string> columns;
  std::vector<Json> values;

  bool operator==(const RowCheck&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.kind, {"kind", "What is checked.", kNeeded});
    field(self.columns, {"columns", "The columns that it covers.", kNeeded});
    field(self.values, {"values", "For `one_of`, the values allowed.", kSparse});
  }
};

struct Relationship {
  std::vector<std::string> columns;
  std::string to;

  bool operator==(const Relationship&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.columns, {"columns", "The columns that hold the other's key.", kNeeded});
    field(self.to, {"to", "The dataset that they point at; it may be this one.", kNeeded});
  }
};

struct Structure {
  Columns columns;
  std::vector<std::string> key;
  std::optional<Mode> mode;
  std::optional<Refresh> refresh;
  bool keep_extra = true;
  bool deletion_vectors = false;
  std::vector<RowCheck> checks;
  std::vector<Relationship> relationships;

  bool operator==(const Structure&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.columns, {"columns", "The columns, in order.", kNeeded});
    field(self.key, {"key", "The columns that identify a row."});
    field(self.mode, {"mode", "The mode of a load that names none; else append."});
    field(self.refresh, {"refresh", "How often new data is expected."});
    field(self.keep_extra, {"keep_extra", "Keep fields that have no column in `_extra`."});
    field(self.checks, {"checks", "Rules that every row must pass."});
    field(self.relationships, {"relationships", "Columns that point at a dataset's key."});
    field(self.deletion_vectors,
          {"deletion_vectors",
           "Mark changed rows instead of rewriting their files. It shuts out older Delta readers.",
           kSparse});
  }
};

// Refuses, with `bad_structure` or `unknown_column`, one that contradicts itself. In the result,
// the key, checks and relationships call each column by its exact name.
Structure Validated(Structure structure);

// The structure of a dataset that waits for its first file: one column, `field1`.
Structure Placeholder();
bool IsPlaceholder(const Structure& structure);

// The column once a person has stated its type, so that it is no longer a guess.
Column Stated(Column column, const Type& type);

// By exact name. Null if there is none.
const Column* Named(std::span<const Column> columns, std::string_view name);

// The columns with these exact names, and their positions.
Columns Pick(std::span<const Column> columns, std::span<const std::string> names);
std::vector<size_t> PositionsOf(std::span<const Column> columns,
                                std::span<const std::string> names);

// A check in words: "status is one of: open, shipped".
std::string Describe(const RowCheck& check);

// A `one_of` check's values as the column writes them, so that 1.0 and 1 are the same.
std::vector<std::string> AllowedValues(const RowCheck& check, const Column& column);

}  // namespace varve::datasets
