#include "engine/merge.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <duckdb/parser/expression/case_expression.hpp>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>

#include "base/cells.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

bool Holds(std::span<const std::string> names, std::string_view name) {
  return std::ranges::any_of(names, [&](auto& each) { return EqualIgnoringCase(each, name); });
}

// Pairs the source's columns with the target's for INSERT * and UPDATE SET *: by name wherever
// names can say, and else by position.
std::vector<std::pair<std::string, std::string>> PairColumns(std::span<const std::string> source,
                                                             std::span<const std::string> target,
                                                             bool by_name) {
  const auto in_target = [&](auto& name) { return Holds(target, name) || name == kExtraColumn; };
  const bool covers = std::ranges::all_of(target, [&](auto& name) { return Holds(source, name); });
  bool by_position = !by_name && !covers && source.size() == target.size();
  for (size_t i = 0; by_position && i < source.size(); ++i) {
    by_position = !in_target(source[i]) || EqualIgnoringCase(source[i], target[i]);
  }
  std::vector<std::pair<std::string, std::string>> pairs;
  for (size_t i = 0; i < source.size(); ++i) {
    if (covers && !in_target(source[i])) continue;
    pairs.emplace_back(source[i], by_position ? target[i] : source[i]);
  }
  return pairs;
}

// Keeps the source with a number for each row. Then, for each kind of WHEN, keeps a table of
// decisions: a place, a source row's number or both, and the clause that applies. A clause's step
// joins its decisions back to the rows.
class Merger {
 public:
  explicit Merger(const EditRun& run)
      : run_(run),
        plan_(run.plan()),
        alias_(plan_.source->alias.empty() ? PrivateName("source") : plan_.source->alias) {}

  void Run() {
    KeepSource();
    DecideMatched();
    run_.CheckMatchedOnce(Decisions(Clause::kMatched));
    DecideUnmatched(Clause::kOnlyInSource);
    DecideUnmatched(Clause::kOnlyInTarget);
    for (size_t i = 0; i < plan_.clauses.size(); ++i) {
      if (plan_.clauses[i].does == Clause::kFail) FailIfChosen(i);
    }
    for (size_t i = 0; i < plan_.clauses.size(); ++i) GiveStep(i);
  }

 private:
  static std::string Decisions(Clause::When when) { return PrivateName("decisions", when); }
  static std::string SourceTable() { return PrivateName("source", 1); }
  static std::string NumberColumn() { return PrivateName("number"); }

  Table Source() const { return NamedTable(SourceTable(), alias_); }
  std::string Number() const { return QuoteName(alias_) + "." + QuoteName(NumberColumn()); }

  void KeepSource() {
    const bool hides_extra = plan_.source->type == duckdb::TableReferenceType::BASE_TABLE &&
                             HidesExtra(plan_.source->Cast<duckdb::BaseTableRef>().table_name);
    Relation source = run_.instance().Keep(
        PrivateName("kept"),
        run_.Compose(
            {.columns = fmt::format("*, {} row_number() OVER () AS {}",
                                    hides_extra ? "_extra," : "", QuoteName(NumberColumn())),
             .from = plan_.source->Copy()}));
    const auto hidden = source.shown.end() - (hides_extra ? 2 : 1);
    source.hidden.assign(hidden, source.shown.end());
    source.shown.erase(hidden, source.shown.end());
    for (const Relation::Field& field : source.shown) source_columns_.push_back(field.name);
    run_.instance().Define(SourceTable(), std::move(source));
  }

  bool HidesExtra(const std::string& table) const {
    const Relations& relations = run_.instance().relations();
    return relations.contains(table) &&
           std::ranges::contains(relations.at(table).hidden, kExtraColumn, &Relation::Field::name);
  }

  // `rows` gives the keys; this adds the number of the first clause that applies.
  void Decide(Clause::When when, Draft rows) const {
    auto choice = duckdb::make_uniq<duckdb::CaseExpression>();
    choice->else_expr = OwnExpression("-1");
    for (size_t i = 0; i < plan_.clauses.size(); ++i) {
      const Clause& clause = plan_.clauses[i];
      if (clause.when != when) continue;
      choice->case_checks.push_back(
          {clause.condition ? clause.condition->Copy() : OwnExpression("true"),
           OwnExpression(std::to_string(i))});
    }
    const bool has_clauses = !choice->case_checks.empty();
    if (!has_clauses && when != Clause::kMatched) return;
    if (has_clauses) rows.values.push_back(std::move(choice));
    run_.instance().Keep(Decisions(when), run_.Compose(std::move(rows)));
  }

  void DecideMatched() const {
    Decide(Clause::kMatched, {.columns = Keys(Clause::kMatched),
                              .from = Rows(Clause::kMatched),
                              .where = plan_.condition ? plan_.condition->Copy() : nullptr});
  }

  void DecideUnmatched(Clause::When when) const {
    Decide(when, {.columns = Keys(when),
                  .from = Rows(when),
                  .where = OwnExpression(fmt::format("NOT EXISTS (FROM {} WHERE {})",
                                                     QuoteName(Decisions(Clause::kMatched)),
                                                     SameKeys(when, Clause::kMatched)))});
  }

  // A clause can name only the columns of the rows that it has.
  Table Rows(Clause::When when) const {
    if (when == Clause::kMatched) return Joined(run_.Target(), Source(), plan_.using_columns);
    return when == Clause::kOnlyInSource ? Source() : run_.Target();
  }

  std::string Keys(Clause::When when) const {
    if (when == Clause::kMatched) return run_.Place() + ", " + Number();
    return when == Clause::kOnlyInSource ? Number() : run_.Place();
  }

  // SQL for whether Rows(when) has the keys of a row in the decisions for `decided`.
  std::string SameKeys(Clause::When when, Clause::When decided) const {
    std::vector<std::string> tests;
    const auto add = [&](const std::string& table, const std::string& key) {
      tests.push_back(fmt::format("{0}.{2} = {1}.{2}", QuoteName(table),
                                  QuoteName(Decisions(decided)), QuoteName(key)));
    };
    if (when != Clause::kOnlyInTarget) add(alias_, NumberColumn());
    if (when != Clause::kOnlyInSource) {
      add(plan_.alias, FileColumn());
      add(plan_.alias, RowColumn());
    }
    return Join(tests, " AND ");
  }

  // These values for the rows that chose this clause, in order. A change has its place before them.
  Query Chosen(size_t index, std::vector<Expression> values) const {
    const Clause& clause = plan_.clauses[index];
    const std::string decisions = Decisions(clause.when);
    const bool placed = clause.does == Clause::kUpdate || clause.does == Clause::kDelete;
    return run_.Compose({.columns = placed ? run_.Place() : "",
                         .values = std::move(values),
                         .from = Joined(Rows(clause.when), NamedTable(decisions, decisions)),
                         .where = OwnExpression(
                             fmt::format("{} AND {}.{} = {}", SameKeys(clause.when, clause.when),
                                         QuoteName(decisions), QuoteName(ValueColumn(0)), index)),
                         .ending = "ORDER BY " + Keys(clause.when)});
  }

  void FailIfChosen(size_t index) const {
    const Clause& clause = plan_.clauses[index];
    std::vector<Expression> message;
    message.push_back(clause.values.empty() ? OwnExpression("'ERROR'") : clause.values[0]->Copy());
    const auto rows = run_.instance().Stream(Chosen(index, std::move(message)));
    const Batch batch = rows->Next();
    if (!batch) return;
    throw Refusal("query_failed",
                  fmt::format("A row met an ERROR clause of the MERGE: {}.",
                              Shorten(CellText(*batch->column(0), 0, rows->columns()[0].type))),
                  "Correct that row, or change the clause.");
  }

  // The clause that INSERT * or UPDATE SET * stands for.
  Clause SpelledOut(const Clause& clause) const {
    Clause spelled{.columns = clause.columns};
    const auto take = [&](const std::string& name) {
      spelled.values.push_back(duckdb::make_uniq<duckdb::ColumnRefExpression>(name, alias_));
    };
    if (!clause.columns.empty()) {
      std::ranges::for_each(source_columns_, take);
      return spelled;
    }
    for (const auto& [from, to] :
         PairColumns(source_columns_, run_.ShownColumns(), clause.by_name)) {
      take(from);
      spelled.columns.push_back(to);
    }
    return spelled;
  }

  void GiveStep(size_t index) const {
    const Clause& written = plan_.clauses[index];
    const Clause spelled = written.copies_source ? SpelledOut(written) : Clause();
    const Clause& clause = written.copies_source ? spelled : written;
    if (written.does == Clause::kDelete) {
      run_.Delete(Chosen(index, {}));
    } else if (written.does == Clause::kUpdate) {
      run_.Update(Chosen(index, run_.UpdatedRow(clause)));
    } else if (written.does == Clause::kInsert) {
      std::vector<Expression> values = run_.NewValues(clause.values);
      const std::vector<std::string> columns = run_.InsertedColumns(clause.columns, values.size());
      run_.Insert(columns, *run_.instance().Stream(Chosen(index, std::move(values))));
    }
  }

  const EditRun& run_;
  const EditPlan& plan_;
  std::string alias_;
  std::vector<std::string> source_columns_;
};

}  // namespace

void Merge(const EditRun& run) { Merger(run).Run(); }

}  // namespace varve::engine
