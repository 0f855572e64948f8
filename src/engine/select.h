// One SELECT, checked by the guard and run in a DuckDB instance of its own.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/batch.h"
#include "base/json.h"

namespace varve::engine {

enum class Mask {
  kNull,     // Null, of the column's type.
  kPartial,  // Text: "****", then the value's last 4 characters if it has at least 8.
  kHash,     // Text: a keyed hash in hexadecimal, so that equal values still join.
};
constexpr auto Spellings(Mask) { return Spelled("null", "partial", "hash"); }

// By name for $name, and by "1", "2" and so on for $1 and ?. A string is bound like a quoted
// literal, so it takes the type that its place in the query needs.
using Parameters = std::map<std::string, Json, std::less<>>;

// What an asker is kept from. No answer or error depends on anything that it withholds.
struct Restriction {
  std::vector<std::string> hidden;    // Columns that do not exist, except to `filters`.
  std::map<std::string, Mask> masks;  // A null stays null.
  std::string hash_key;

  // SQL conditions on the stored values. A row exists only if all are true of it; one that fails
  // on a row is false. One that does not bind is refused with `policy_unusable`, and no details.
  std::vector<std::string> filters;
  Parameters asker;  // For `filters`: text, or a list of texts. A name that it lacks is null.

  void Fields(this auto& self, auto&& field) {
    field(self.hidden, {"hidden"});
    field(self.masks, {"masks"});
    field(self.hash_key, {"hash_key"});
    field(self.filters, {"filters"});
    field(self.asker, {"asker"});
  }
};

// What a name in the query stands for.
struct Binding {
  // A file may lack some of these, which are then null, and may hold more, which cannot be read.
  // In the files, time is a plain INT64 of microseconds and json is text. `*` leaves out a column
  // called `_extra`.
  Columns columns;
  std::vector<std::string> parquet_paths;  // Read in this order. There may be none.
  std::vector<int64_t> file_bytes;         // Of each, if they are known.

  // By path, for files that have any: the lengths of runs of live and of deleted rows in turn, each
  // followed by a space. engine/deleted_rows.h writes them.
  std::map<std::string, std::string> deleted_rows;

  std::optional<Restriction> restriction;

  // Or it is this SELECT's answer, and has none of the above. `tables` gives the key, among the
  // same bindings, of each table in it. `*` leaves out the columns in `aside`.
  std::string sql;
  std::map<std::string, std::string> tables;
  std::vector<std::string> aside;

  void Fields(this auto& self, auto&& field) {
    field(self.columns, {"columns"});
    field(self.parquet_paths, {"parquet_paths"});
    field(self.file_bytes, {"file_bytes"});
    field(self.deleted_rows, {"deleted_rows"});
    field(self.restriction, {"restriction"});
    field(self.sql, {"sql"});
    field(self.tables, {"tables"});
    field(self.aside, {"aside"});
  }
};

using Bindings = std::map<std::string, Binding, std::less<>>;

// A running query.
class Answer {
 public:
  virtual ~Answer() = default;

  // Names and types. A repeated name gets a number: id, id_2. Each of DuckDB's types comes as the
  // nearest of ours that loses nothing; docs/sql.md lists them.
  virtual const Columns& columns() const = 0;

  // Null at the end. An error met while running is refused with `query_failed`, here or already
  // by Run.
  virtual Batch Next() = 0;
};

class Select {
 public:
  // Refuses with `bad_sql` what does not parse, saying where. Refuses with `sql_not_allowed`
  // anything but exactly one SELECT of listed node kinds and functions, and with `sql_too_long`
  // or `sql_too_deep` what passes a limit.
  explicit Select(std::string_view sql);
  Select(Select&&) noexcept;
  ~Select();

  // The tables that it reads, apart from its own CTEs: in lowercase, each once, in order of use.
  const std::vector<std::string>& tables() const;

  // Its names of columns that have a dot, in lowercase.
  const std::vector<std::string>& dotted_names() const;

  const std::string& sql() const;

  // False if it uses the time or randomness, so that the same rows may give another answer.
  bool is_repeatable() const;

  // Needs a binding for each of tables(). Refuses an unknown column with `unknown_column` and a
  // suggestion, and a missing or unused parameter with `bad_parameter`. No message shows a path.
  std::unique_ptr<Answer> Run(const Bindings& bindings, const Parameters& parameters) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

// Refuses, as Select does, what is not one repeatable condition with no subquery. It only parses.
void CheckCondition(std::string_view condition);

}  // namespace varve::engine
