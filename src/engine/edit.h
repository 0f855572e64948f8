// One INSERT, DELETE, UPDATE or MERGE, turned into guarded SELECTs. Nothing here writes: the
// caller gets the rows to add, change and remove, and loads them like any others.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/select.h"

namespace varve::engine {

// What to do with the rows of one step, and so which columns they have.
//
// A stored row's place is two int64 columns: an index into the target's `parquet_paths`, and the
// row's number in that file, from 0. No place comes twice in one edit.
enum class EditAction {
  kInsert,  // The target columns that the statement gives, under the target's names for them.
  kUpdate,  // The place, then all the target's columns in order, the assigned ones with new values.
  kDelete,  // The place.
};

// A new value is never cast to its column's type, so that the caller can convert it exactly. It
// has its expression's own type, which may differ from step to step, or is a literal's spelling
// as text. A column of nothing but nulls may have any type.
using EditStep = std::function<void(EditAction, Answer&)>;

class Edit {
 public:
  // Refuses as Select does; and RETURNING and ON CONFLICT with `sql_not_allowed`.
  explicit Edit(std::string_view sql);
  Edit(Edit&&) noexcept;
  ~Edit();

  const std::string& sql() const;

  // The table that it changes, in lowercase.
  const std::string& target() const;

  // As Select::tables(), with the target first.
  const std::vector<std::string>& tables() const;

  // Calls `step` any number of times. An Answer may be empty, and lasts only for its call.
  // Refuses as Select::Run does; a column assigned twice, or the wrong number of values, with
  // `bad_sql`; and with `ambiguous_match`, before any step, an UPDATE or MERGE that matches one
  // stored row twice.
  void Run(const Bindings& bindings, const Parameters& parameters, const EditStep& step) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace varve::engine
