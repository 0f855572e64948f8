// What every kind of edit needs while it runs: its queries, and how their rows become steps.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/edit.h"
#include "engine/edit_plan.h"
#include "engine/instance.h"

namespace varve::engine {

// A SELECT put together from the engine's own SQL and the person's guarded trees.
struct Draft {
  std::string columns;             // SQL for the first columns, or empty.
  std::vector<Expression> values;  // The columns after those.
  Table from;
  Expression where;    // May be null.
  std::string ending;  // Such as an ORDER BY.
};

// The private name of one of a draft's values.
std::string ValueColumn(size_t index);

class EditRun {
 public:
  EditRun(const EditPlan& plan, const Bindings& bindings, const Parameters& parameters,
          const EditStep& step);

  const EditPlan& plan() const { return plan_; }
  Instance& instance() const { return *instance_; }

  // The target under its alias, with its place hidden in it; and SQL for that place.
  Table Target() const;
  std::string Place() const;

  // With the statement's CTEs in scope.
  Query Compose(Draft draft) const;

  // The target's columns that `*` gives.
  std::vector<std::string> ShownColumns() const;

  // The target's own spelling of each name. Refuses one that is unknown or comes twice.
  std::vector<std::string> TargetColumns(std::span<const std::string> written) const;

  // The columns that an insert of `count` values fills: those written, or else all that are shown.
  std::vector<std::string> InsertedColumns(std::span<const std::string> written,
                                           size_t count) const;

  // Copies of the values to write, with literals as text. None at all is DEFAULT VALUES.
  std::vector<Expression> NewValues(std::span<const Expression> values) const;

  // One value for each of the target's columns: the assigned one, or the one that it has.
  std::vector<Expression> UpdatedRow(const Clause& clause) const;

  // Refuses with `ambiguous_match` if a place comes twice in this kept table.
  void CheckMatchedOnce(const std::string& table) const;

  // Each gives the caller one step.
  void Insert(std::span<const std::string> columns, Answer& rows) const;
  void Update(Query places_and_rows) const;
  void Delete(Query places) const;

 private:
  void Give(EditAction action, std::span<const std::string> names, Answer& rows) const;

  const EditPlan& plan_;
  const EditStep& step_;
  std::shared_ptr<Instance> instance_;
  const Binding& target_;
};

}  // namespace varve::engine
