// One SELECT, checked by the guard and run in a DuckDB instance of its own.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/batch.h"
#include "base/json.h"

namespace varve::engine {

// What a name in the query stands for.
struct Binding {
  // A file may lack some of these, which are then null, and may hold more, which cannot be read.
  // In the files, time is a plain INT64 of microseconds and json is text. `*` leaves out a column
  // called `_extra`.
  Columns columns;
  std::vector<std::string> parquet_paths;  // Read in this order. There may be none.
};

using Bindings = std::map<std::string, Binding, std::less<>>;

// By name for $name, and by "1", "2" and so on for $1 and ?. A string is bound like a quoted
// literal, so it takes the type that its place in the query needs.
using Parameters = std::map<std::string, Json, std::less<>>;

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

  // Needs a binding for each of tables(). Refuses an unknown column with `unknown_column` and a
  // suggestion, and a missing or unused parameter with `bad_parameter`. No message shows a path.
  std::unique_ptr<Answer> Run(const Bindings& bindings, const Parameters& parameters) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace varve::engine
