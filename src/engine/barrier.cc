#include "engine/barrier.h"

#include <fmt/format.h>

#include <algorithm>
#include <duckdb/function/table_function.hpp>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/extension/extension_loader.hpp>
#include <duckdb/parser/expression/conjunction_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <duckdb/planner/operator/logical_get.hpp>

#include "base/text.h"
#include "engine/filter.h"
#include "engine/plain_comparison.h"
#include "engine/relation.h"
#include "engine/resolve.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::make_uniq;

// All that the asker may read of one table.
struct Allowed : duckdb::TableFunctionInfo {
  Query query;
  duckdb::vector<duckdb::LogicalType> types;
  duckdb::vector<std::string> names;
  std::vector<std::string> paths;
  uintmax_t estimated_rows = 0;
};

// One use of it in a plan.
struct Use : duckdb::TableFunctionData {
  const Allowed* allowed = nullptr;
  std::vector<Expression> comparisons;
};

// One pass over its rows.
struct Pass : duckdb::GlobalTableFunctionState {
  Query query;
  std::optional<duckdb::Connection> connection;
  duckdb::unique_ptr<duckdb::QueryResult> result;
  duckdb::unique_ptr<duckdb::DataChunk> chunk;
};

// Throws a DuckDB error of the same kind, without its text.
[[noreturn]] void ThrowBare(const std::exception& exception, std::span<const std::string> paths) {
  const Fault fault = FaultOf(duckdb::ErrorData(exception));
  if (fault.kind == Fault::kMemory) throw duckdb::OutOfMemoryException("");
  if (fault.kind == Fault::kFile ||
      std::ranges::any_of(paths, [&](auto& path) { return fault.message.contains(path); })) {
    throw duckdb::IOException("");
  }
  throw duckdb::ConstraintException("");
}

void Require(Expression condition, duckdb::SelectNode& select) {
  select.where_clause = make_uniq<duckdb::ConjunctionExpression>(
      duckdb::ExpressionType::CONJUNCTION_AND, std::move(select.where_clause),
      std::move(condition));
}

// The first column is a constant, since DuckDB reads that one when it needs none.
Query AllowedQuery(const Binding& binding, const Columns& kept) {
  Relation stored = ScanOf(binding);
  std::vector<std::string> selected = {"true AS " + QuoteName(PrivateName("row", 1))};
  for (const Column& column : kept) {
    selected.push_back(QuoteName(StoredName(column)));
    stored.hidden.push_back({StoredName(column), selected.back()});
  }
  const std::string table = PrivateName("stored");
  Query query = OwnQuery(
      fmt::format("SELECT {0} FROM {1} AS {1} WHERE true", Join(selected), QuoteName(table)));
  Parameters parameters;
  for (const std::string& text : binding.restriction->filters) {
    const Filter filter = ParseFilter(text);
    Require(filter.Tried(), query->Cast<duckdb::SelectNode>());
    parameters.merge(filter.ParametersFrom(binding.restriction->asker));
  }
  FaultContext unused;
  Resolve(query, {{table, stored}}, parameters, unused);
  return query;
}

duckdb::shared_ptr<Allowed> Allow(duckdb::DatabaseInstance& database, const Binding& binding,
                                  const Columns& kept) {
  auto allowed = duckdb::make_shared_ptr<Allowed>();
  allowed->paths = binding.parquet_paths;
  allowed->estimated_rows = EstimatedRows(binding);
  try {
    allowed->query = AllowedQuery(binding, kept);
    duckdb::Connection connection(database);
    const auto prepared = connection.Prepare(AsStatement(allowed->query->Copy()));
    if (prepared->HasError()) prepared->GetErrorObject().Throw();
    allowed->types = prepared->GetTypes();
    allowed->names = prepared->GetNames();
  } catch (const Error&) {
    throw PolicyUnusable();
  } catch (const std::exception& exception) {
    ThrowBare(exception, allowed->paths);
  }
  return allowed;
}

duckdb::unique_ptr<duckdb::FunctionData> Bind(duckdb::ClientContext&,
                                              duckdb::TableFunctionBindInput& input,
                                              duckdb::vector<duckdb::LogicalType>& types,
                                              duckdb::vector<std::string>& names) {
  auto use = make_uniq<Use>();
  use->allowed = &input.info->Cast<Allowed>();
  types = use->allowed->types;
  names = use->allowed->names;
  return use;
}

// The asker's plan keeps each condition. The copies only let the scan skip files and row groups.
void CopyComparisons(duckdb::ClientContext&, duckdb::LogicalGet& scan, duckdb::FunctionData* data,
                     duckdb::vector<duckdb::unique_ptr<duckdb::Expression>>& conditions) {
  for (const auto& condition : conditions) {
    Expression copy = PlainComparison(*condition, scan);
    if (copy) data->Cast<Use>().comparisons.push_back(std::move(copy));
  }
}

duckdb::unique_ptr<duckdb::GlobalTableFunctionState> Begin(duckdb::ClientContext&,
                                                           duckdb::TableFunctionInitInput& input) {
  const auto& use = input.bind_data->Cast<Use>();
  auto pass = make_uniq<Pass>();
  pass->query = use.allowed->query->Copy();
  auto& select = pass->query->Cast<duckdb::SelectNode>();
  const auto all = std::exchange(select.select_list, {});
  for (const size_t column : input.column_ids) select.select_list.push_back(all[column]->Copy());
  for (const Expression& comparison : use.comparisons) Require(comparison->Copy(), select);
  return pass;
}

// Fetch gives flat copies, which hold nothing of the rows that were left out.
void Scan(duckdb::ClientContext& context, duckdb::TableFunctionInput& input,
          duckdb::DataChunk& output) {
  auto& pass = input.global_state->Cast<Pass>();
  try {
    if (pass.query) {
      pass.connection.emplace(*context.db);
      const auto pending = pass.connection->PendingQuery(AsStatement(std::move(pass.query)), true);
      if (pending->HasError()) pending->ThrowError();
      pass.result = pending->Execute();
    }
    if (!pass.result) return;
    if (!pass.result->HasError()) pass.chunk = pass.result->Fetch();
    if (pass.result->HasError()) pass.result->ThrowError();
  } catch (const std::exception& exception) {
    ThrowBare(exception, input.bind_data->Cast<Use>().allowed->paths);
  }
  if (pass.chunk) {
    output.Reference(*pass.chunk);
  } else {
    pass.result.reset();
  }
}

}  // namespace

std::string FilteredRows(duckdb::DatabaseInstance& database, const std::string& table,
                         const Binding& binding, const Columns& kept) {
  const std::string name = PrivateName("rows_of_" + table);
  duckdb::TableFunction function(name, {}, Scan, Bind, Begin);
  function.function_info = Allow(database, binding, kept);
  function.projection_pushdown = true;
  function.pushdown_complex_filter = CopyComparisons;
  function.cardinality = [](duckdb::ClientContext&, const duckdb::FunctionData* data) {
    return make_uniq<duckdb::NodeStatistics>(data->Cast<Use>().allowed->estimated_rows);
  };
  duckdb::ExtensionLoader(database, "varve").RegisterFunction(std::move(function));
  return QuoteName(name) + "()";
}

}  // namespace varve::engine
