#include "engine/new_values.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <duckdb/parser/expression/cast_expression.hpp>
#include <duckdb/parser/expression/constant_expression.hpp>
#include <duckdb/parser/expression/parameter_expression.hpp>
#include <duckdb/parser/tableref/expressionlistref.hpp>

#include "engine/parameters.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::ExpressionClass;
using duckdb::LogicalType;
using duckdb::Value;

Expression Text(Value value) {
  return duckdb::make_uniq<duckdb::CastExpression>(
      LogicalType::VARCHAR, duckdb::make_uniq<duckdb::ConstantExpression>(std::move(value)));
}

const Json& ValueOf(const duckdb::ParsedExpression& parameter, const Parameters& parameters) {
  return ParameterValue(parameters, parameter.Cast<duckdb::ParameterExpression>().identifier);
}

// The parser rounds a number with an exponent or over 38 digits to a double. This finds its digits
// again. A negative number's position is that of its sign.
std::string Spelling(const duckdb::ConstantExpression& literal, std::string_view sql) {
  const auto number = literal.value.GetValue<double>();
  size_t end = Position(literal.GetQueryLocation()).value_or(sql.size());
  for (size_t at = 0; (at = sql.find_first_of("0123456789.", end)) != std::string_view::npos;) {
    std::string digits(sql.substr(at, sql.find_first_not_of("0123456789._eE+-", at) - at));
    std::erase(digits, '_');
    double read =
        0;  // Stays zero if the number is too small for a double, as it did in the parser.
    digits.resize(std::from_chars(digits.data(), digits.data() + digits.size(), read).ptr -
                  digits.data());
    if (!digits.empty() && read == std::abs(number))
      return (std::signbit(number) ? "-" : "") + digits;
    end = at + 1;
  }
  return literal.value.ToString();
}

class ValuesChecker : public TreeVisitor {
 public:
  ValuesChecker(std::string_view sql, const Parameters& parameters)
      : sql_(sql), parameters_(parameters) {}

  void VisitTable(Table& table) override {
    WalkTable(*table);
    if (table->type != duckdb::TableReferenceType::EXPRESSION_LIST) return;
    const auto& rows = table->Cast<duckdb::ExpressionListRef>().values;
    for (size_t column = 0; column < rows[0].size(); ++column) {
      LogicalType shared = LogicalType::SQLNULL;
      for (const auto& row : rows) {
        const Value value = Literal(*row[column]);
        if (value.type().IsNumeric())
          shared = LogicalType::ForceMaxLogicalType(shared, value.type());
      }
      if (!shared.IsNumeric()) continue;
      for (const auto& row : rows) CheckKept(*row[column], shared);
    }
  }

 private:
  // Null for what is no literal.
  Value Literal(const duckdb::ParsedExpression& cell) const {
    if (cell.GetExpressionClass() == ExpressionClass::CONSTANT) {
      return cell.Cast<duckdb::ConstantExpression>().value;
    }
    if (cell.GetExpressionClass() != ExpressionClass::PARAMETER) return Value();
    const Json& given = ValueOf(cell, parameters_);
    if (given.kind() == Json::Kind::kString) return Value(given.text());
    return given.kind() == Json::Kind::kNumber ? Literal(*OwnExpression(given.text())) : Value();
  }

  void CheckKept(const duckdb::ParsedExpression& cell, const LogicalType& shared) const {
    const Value written = Literal(cell);
    Value kept = written;
    if (written.IsNull() || (kept.DefaultTryCastAs(shared) &&
                             kept.DefaultTryCastAs(written.type()) && kept == written)) {
      return;
    }
    throw Refusal("bad_sql",
                  fmt::format("The value{} would change, since its column of VALUES is {}.",
                              Where(sql_, Position(cell.GetQueryLocation())), shared.ToString()),
                  "Put every value of that column in single quotes, to have each read exactly.");
  }

  std::string_view sql_;
  const Parameters& parameters_;
};

}  // namespace

Expression LiteralAsText(const duckdb::ParsedExpression& value, std::string_view sql,
                         const Parameters& parameters) {
  switch (value.GetExpressionClass()) {
    case ExpressionClass::CONSTANT: {
      const auto& literal = value.Cast<duckdb::ConstantExpression>();
      if (literal.value.type() == LogicalType::BLOB) return nullptr;  // As text it is not base64.
      const bool rounded = literal.value.type() == LogicalType::DOUBLE;
      return Text(rounded ? Value(Spelling(literal, sql)) : literal.value);
    }
    case ExpressionClass::PARAMETER: {
      const Json& given = ValueOf(value, parameters);
      if (given.kind() == Json::Kind::kArray || given.kind() == Json::Kind::kObject) return nullptr;
      return Text(given.is_null() ? Value() : Value(given.text()));
    }
    default:
      return nullptr;
  }
}

void CheckValuesLists(Query& query, std::string_view sql, const Parameters& parameters) {
  ValuesChecker(sql, parameters).VisitQuery(query);
}

}  // namespace varve::engine
