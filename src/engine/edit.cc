#include "engine/edit.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <duckdb/parser/tableref/expressionlistref.hpp>

#include "engine/edit_run.h"
#include "engine/merge.h"
#include "engine/new_values.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

// Rows of one set of types, gathered from several answers and given as one batch.
class Gathered : public Answer {
 public:
  const Columns& columns() const override { return columns_; }

  bool Takes(const Answer& rows) const { return batches_.empty() || rows.columns() == columns_; }

  void Add(Answer& rows) {
    columns_ = rows.columns();
    while (Batch batch = rows.Next()) batches_.push_back(std::move(batch));
  }

  Batch Next() override {
    if (batches_.empty()) return nullptr;
    return Check(arrow::ConcatenateRecordBatches(std::exchange(batches_, {})));
  }

 private:
  Columns columns_;
  std::vector<Batch> batches_;
};

// DuckDB would cast the rows of one VALUES list to shared types. So only rows of literals, which
// are all text, share a list, and each other row has its own.
void InsertValues(const EditRun& run) {
  const EditPlan& plan = run.plan();
  const auto is_literal = [&](const std::vector<Expression>& row) {
    return std::ranges::all_of(row, [&](const Expression& value) {
      return LiteralAsText(*value, plan.statement.sql, run.instance().parameters()) != nullptr;
    });
  };
  const std::vector<std::string> columns =
      run.InsertedColumns(plan.clauses[0].columns, run.NewValues(plan.rows[0]).size());
  Gathered gathered;
  for (auto row = plan.rows.begin(); row != plan.rows.end();) {
    const auto end = std::max(row + 1, std::find_if_not(row, plan.rows.end(), is_literal));
    auto list = duckdb::make_uniq<duckdb::ExpressionListRef>();
    list->alias = PrivateName("VALUES");
    for (; row != end; ++row) {
      std::ranges::move(run.NewValues(*row), std::back_inserter(list->values.emplace_back()));
    }
    const auto rows = run.instance().Stream(run.Compose({.columns = "*", .from = std::move(list)}));
    if (!gathered.Takes(*rows)) {
      Gathered earlier = std::exchange(gathered, {});
      run.Insert(columns, earlier);
    }
    gathered.Add(*rows);
  }
  run.Insert(columns, gathered);
}

void InsertQuery(const EditRun& run) {
  const Clause& clause = run.plan().clauses[0];
  Table query = Subquery(run.plan().query->Copy(), PrivateName("query"));
  const auto rows = run.instance().Stream(run.Compose({.columns = "*", .from = std::move(query)}));
  const std::vector<std::string> given = NamesOf(rows->columns());
  run.Insert(run.InsertedColumns(clause.by_name ? given : clause.columns, given.size()), *rows);
}

// The places of the rows that WHERE picks, once for each row of the source that they pair with.
Draft PickedRows(const EditRun& run) {
  const EditPlan& plan = run.plan();
  return {.columns = run.Place(),
          .from = plan.source ? Joined(run.Target(), plan.source->Copy()) : run.Target(),
          .where = plan.condition ? plan.condition->Copy() : nullptr};
}

void Delete(const EditRun& run) {
  Draft picked = PickedRows(run);
  if (run.plan().source) picked.ending = "GROUP BY 1, 2 ORDER BY 1, 2";
  run.Delete(run.Compose(std::move(picked)));
}

void Update(const EditRun& run) {
  Draft picked = PickedRows(run);
  picked.values = run.UpdatedRow(run.plan().clauses[0]);
  Query query = run.Compose(std::move(picked));
  if (run.plan().source) {
    const std::string kept = PrivateName("updated");
    run.instance().Keep(kept, std::move(query));
    run.CheckMatchedOnce(kept);
    query = OwnQuery("FROM " + QuoteName(kept) + " ORDER BY 1, 2");
  }
  run.Update(std::move(query));
}

}  // namespace

struct Edit::Parsed {
  EditPlan plan;
};

Edit::Edit(std::string_view sql) : parsed_(std::make_unique<Parsed>(PlanEdit(sql))) {}
Edit::Edit(Edit&&) noexcept = default;
Edit::~Edit() = default;

const std::string& Edit::sql() const { return parsed_->plan.statement.sql; }
const std::string& Edit::target() const { return parsed_->plan.target; }
const std::vector<std::string>& Edit::tables() const { return parsed_->plan.tables; }

void Edit::Run(const Bindings& bindings, const Parameters& parameters, const EditStep& step) const {
  const EditPlan& plan = parsed_->plan;
  const EditRun run(plan, bindings, parameters, step);
  if (plan.is_merge) {
    Merge(run);
  } else if (plan.clauses[0].does == Clause::kUpdate) {
    Update(run);
  } else if (plan.clauses[0].does == Clause::kDelete) {
    Delete(run);
  } else if (plan.query) {
    InsertQuery(run);
  } else {
    InsertValues(run);
  }
}

}  // namespace varve::engine
