#include "engine/edit_run.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>

#include "base/cells.h"
#include "base/text.h"
#include "engine/new_values.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

// How many of a row's first columns a message shows.
constexpr size_t kColumnsShown = 3;

std::string PlacedTarget() { return PrivateName("target"); }

// Another answer's rows under new names.
class Renamed : public Answer {
 public:
  Renamed(Answer& rows, std::span<const std::string> names)
      : rows_(rows), columns_(rows.columns()) {
    Invariant(names.size() == columns_.size(), "a step has one name for each column");
    for (size_t i = 0; i < names.size(); ++i) columns_[i].name = names[i];
  }

  const Columns& columns() const override { return columns_; }

  Batch Next() override {
    const Batch batch = rows_.Next();
    return batch ? MakeBatch(columns_, batch->columns(), batch->num_rows()) : nullptr;
  }

 private:
  Answer& rows_;
  Columns columns_;
};

// "id = 1, item = pen" for the first row.
std::string Describe(Answer& answer) {
  const Batch batch = answer.Next();
  std::vector<std::string> cells;
  for (size_t i = 0; i < std::min(answer.columns().size(), kColumnsShown); ++i) {
    const Column& column = answer.columns()[i];
    const std::string text = CellText(*batch->column(static_cast<int>(i)), 0, column.type);
    cells.push_back(fmt::format("{} = {}", column.name, text.empty() ? "blank" : Shorten(text)));
  }
  return Join(cells);
}

}  // namespace

std::string ValueColumn(size_t index) { return PrivateName("value", index); }

EditRun::EditRun(const EditPlan& plan, const Bindings& bindings, const Parameters& parameters,
                 const EditStep& step)
    : plan_(plan),
      step_(step),
      instance_(std::make_shared<Instance>(plan.statement, plan.tables, bindings, parameters)),
      target_(bindings.at(plan.target)) {
  if (target_.restriction) {
    throw Refusal(
        "forbidden",
        fmt::format("{} cannot be changed by someone under its data policy.", plan.target),
        "Ask an admin to make the change, or to lift the policy.");
  }
  instance_->Define(PlacedTarget(), PlacedScanOf(target_));
}

Table EditRun::Target() const { return NamedTable(PlacedTarget(), plan_.alias); }

std::string EditRun::Place() const {
  return fmt::format("{0}.{1}, {0}.{2}", QuoteName(plan_.alias), QuoteName(FileColumn()),
                     QuoteName(RowColumn()));
}

Query EditRun::Compose(Draft draft) const {
  const bool has_columns = !draft.columns.empty();
  Query query =
      OwnQuery(fmt::format("SELECT {} {}", has_columns ? draft.columns : "0", draft.ending));
  auto& select = query->Cast<duckdb::SelectNode>();
  if (!has_columns) select.select_list.clear();
  for (size_t i = 0; i < draft.values.size(); ++i) {
    draft.values[i]->SetAlias(ValueColumn(i));
    select.select_list.push_back(std::move(draft.values[i]));
  }
  select.from_table = std::move(draft.from);
  select.where_clause = std::move(draft.where);
  select.cte_map = plan_.ctes.Copy();
  CheckValuesLists(query, plan_.statement.sql, instance_->parameters());
  return query;
}

std::vector<std::string> EditRun::ShownColumns() const {
  std::vector<std::string> names = NamesOf(target_.columns);
  std::erase(names, kExtraColumn);
  return names;
}

std::vector<std::string> EditRun::TargetColumns(std::span<const std::string> written) const {
  std::vector<std::string> names;
  for (const std::string& name : written) {
    auto column = std::ranges::find_if(
        target_.columns, [&](const Column& c) { return EqualIgnoringCase(c.name, name); });
    if (column == target_.columns.end()) {
      column = std::ranges::find_if(target_.columns, [&](const Column& c) {
        return EqualIgnoringCase(plan_.alias + "." + c.name, name);
      });
    }
    if (column == target_.columns.end()) {
      throw Refusal("unknown_column",
                    fmt::format("{} has no column {}.", plan_.target, Shorten(name)),
                    fmt::format("{}Its columns are {}.", Suggestion(name, ShownColumns()),
                                ListSome(ShownColumns(), 20)));
    }
    if (std::ranges::contains(names, column->name)) {
      throw Refusal("bad_sql", fmt::format("The column {} is given two values.", column->name),
                    "Name it once.");
    }
    names.push_back(column->name);
  }
  return names;
}

std::vector<std::string> EditRun::InsertedColumns(std::span<const std::string> written,
                                                  size_t count) const {
  std::vector<std::string> names = written.empty() ? ShownColumns() : TargetColumns(written);
  if (names.size() != count) {
    throw Refusal("bad_sql",
                  fmt::format("The insert gives {} for {}: {}.", Counted(count, "value"),
                              Counted(std::ssize(names), "column"), ListSome(names)),
                  "List the columns that the values are for, and give one value for each.");
  }
  return names;
}

std::vector<Expression> EditRun::NewValues(std::span<const Expression> values) const {
  std::vector<Expression> copies;
  for (const Expression& value : values) {
    Expression text = LiteralAsText(*value, plan_.statement.sql, instance_->parameters());
    copies.push_back(text ? std::move(text) : value->Copy());
  }
  const size_t defaults = values.empty() ? ShownColumns().size() : 0;
  while (copies.size() < defaults) copies.push_back(OwnExpression("NULL::VARCHAR"));
  return copies;
}

std::vector<Expression> EditRun::UpdatedRow(const Clause& clause) const {
  const std::vector<std::string> assigned = TargetColumns(clause.columns);
  std::vector<Expression> values = NewValues(clause.values);
  std::vector<Expression> row;
  for (const Column& column : target_.columns) {
    const auto found = std::ranges::find(assigned, column.name);
    row.push_back(found == assigned.end()
                      ? duckdb::make_uniq<duckdb::ColumnRefExpression>(column.name, plan_.alias)
                      : std::move(values[found - assigned.begin()]));
  }
  return row;
}

void EditRun::CheckMatchedOnce(const std::string& table) const {
  const std::string place = QuoteName(FileColumn()) + ", " + QuoteName(RowColumn());
  const Batch repeated =
      instance_
          ->Stream(OwnQuery(fmt::format("SELECT {}, count(*) FROM {} GROUP BY ALL "
                                        "HAVING count(*) > 1 ORDER BY 1, 2 LIMIT 1",
                                        place, QuoteName(table))))
          ->Next();
  if (!repeated) return;
  const auto cell = [&](int i) { return CellText(*repeated->column(i), 0, Type::kInt64); };
  const auto row = instance_->Stream(OwnQuery(
      fmt::format("FROM {0} AS {0} WHERE {1} = {2} AND {3} = {4}", QuoteName(PlacedTarget()),
                  QuoteName(FileColumn()), cell(0), QuoteName(RowColumn()), cell(1))));
  throw Refusal("ambiguous_match",
                fmt::format("{} source rows match one row of {}, the one with {}.", cell(2),
                            plan_.target, Describe(*row)),
                "Match on more columns, or keep one source row for each key, as with DISTINCT ON.");
}

void EditRun::Insert(std::span<const std::string> columns, Answer& rows) const {
  Give(EditAction::kInsert, columns, rows);
}

void EditRun::Update(Query places_and_rows) const {
  std::vector<std::string> names = {"#file", "#row"};
  for (const Column& column : target_.columns) names.push_back(column.name);
  Give(EditAction::kUpdate, names, *instance_->Stream(std::move(places_and_rows)));
}

void EditRun::Delete(Query places) const {
  const std::vector<std::string> names = {"#file", "#row"};
  Give(EditAction::kDelete, names, *instance_->Stream(std::move(places)));
}

void EditRun::Give(EditAction action, std::span<const std::string> names, Answer& rows) const {
  Renamed renamed(rows, names);
  step_(action, renamed);
}

}  // namespace varve::engine
