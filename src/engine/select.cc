#include "engine/select.h"

#include <duckdb/parser/query_node.hpp>
#include <duckdb/parser/statement/select_statement.hpp>

#include "engine/guard.h"
#include "engine/instance.h"
#include "engine/parse.h"

namespace varve::engine {

struct Select::Parsed {
  Statement statement;
  std::vector<std::string> tables;
  std::vector<std::string> dotted_names;
  bool is_repeatable = false;

  Query& query() const { return statement.tree->Cast<duckdb::SelectStatement>().node; }
};

Select::Select(std::string_view sql) : parsed_(std::make_unique<Parsed>(Parse(sql))) {
  const Statement& statement = parsed_->statement;
  if (statement.tree->type != duckdb::StatementType::SELECT_STATEMENT) {
    throw WrongStatement(*statement.tree);
  }
  Guard guard(statement);
  guard.VisitQuery(parsed_->query());
  parsed_->tables = guard.tables();
  parsed_->dotted_names.assign(guard.dotted_names().begin(), guard.dotted_names().end());
  parsed_->is_repeatable = guard.is_repeatable();
}

Select::Select(Select&&) noexcept = default;
Select::~Select() = default;

const std::vector<std::string>& Select::tables() const { return parsed_->tables; }
const std::vector<std::string>& Select::dotted_names() const { return parsed_->dotted_names; }
const std::string& Select::sql() const { return parsed_->statement.sql; }
bool Select::is_repeatable() const { return parsed_->is_repeatable; }

std::unique_ptr<Answer> Select::Run(const Bindings& bindings, const Parameters& parameters) const {
  return std::make_shared<Instance>(parsed_->statement, parsed_->tables, bindings, parameters)
      ->Stream(parsed_->query()->Copy());
}

}  // namespace varve::engine
