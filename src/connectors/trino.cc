// A catalog of Trino, such as Hive's, through its client protocol.
#include <fmt/format.h>

#include "base/text.h"
#include "connectors/database.h"
#include "connectors/trino_statement.h"

namespace varve::connectors {
namespace {

constexpr int64_t kMicrosecondDigits = 6;

// Text, where ours would lose digits or a zone's name.
Type TypeOf(const Json& column) {
  static const std::map<std::string, Type::Kind> plain = {
      {"boolean", Type::kBool},   {"tinyint", Type::kInt16}, {"smallint", Type::kInt16},
      {"integer", Type::kInt32},  {"bigint", Type::kInt64},  {"real", Type::kFloat32},
      {"double", Type::kFloat64}, {"date", Type::kDate},     {"varbinary", Type::kBinary},
      {"json", Type::kJson},      {"array", Type::kJson},    {"map", Type::kJson},
      {"row", Type::kJson}};
  const Json& signature = column["typeSignature"];
  const std::string& name = signature["rawType"].text();
  if (const auto found = plain.find(name); found != plain.end()) return found->second;
  if (name == "decimal") return Type::Parse(column["type"].text());
  if (name != "time" && name != "timestamp") return Type::kText;
  const std::vector<Json>& arguments = signature["arguments"].items();
  if (!arguments.empty() && arguments.front()["value"].AsInt() > kMicrosecondDigits)
    return Type::kText;
  return name == "time" ? Type::kTime : Type::kTimestamp;
}

std::string TextOf(const Json& value) {
  return value.kind() >= Json::Kind::kArray ? value.Dump() : value.text();
}

// A statement's answer, row by row.
class Statement {
 public:
  Statement(const Endpoint& endpoint, const std::string& sql)
      : running_(endpoint, sql, [&endpoint](const Json& error) {
          const std::string why = Shorten(error["message"].text(), 500);
          return error["errorType"].text() == "INSUFFICIENT_RESOURCES"
                     ? endpoint.Unreachable(why)
                     : endpoint.Refused(why, "Check the catalog, the table and the user's rights.");
        }) {}

  // Null at the end. Valid until the next call.
  const Json* NextRow() {
    rows_ = rows_.size() > 1 ? rows_.subspan(1) : running_.NextRows();
    return rows_.empty() ? nullptr : &rows_.front();
  }

  const Json& columns() const { return running_.columns(); }

 private:
  TrinoStatement running_;
  std::span<const Json> rows_;
};

class Trino final : public Database {
 public:
  explicit Trino(const Endpoint& endpoint) : endpoint_(endpoint) {}

  std::string Product() override {
    return "Trino " + Ask("SELECT version()").at(0).at(0).value_or("");
  }

  std::vector<Relation> Relations() override {
    const std::string schema = endpoint_.location.Option("schema");
    std::vector<Relation> relations;
    for (const TextRow& row :
         Ask("SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE "
             "table_schema " +
             (schema.empty() ? "<> 'information_schema'" : "= " + QuoteText(schema)))) {
      relations.push_back({row[0].value_or(""), row[1].value_or(""), row[2] == "VIEW"});
    }
    return relations;
  }

  std::vector<std::string> KeyOf(const Relation&) override { return {}; }

  // As a subquery, nothing but a SELECT passes.
  Columns Describe(const std::string& sql) override {
    Statement statement(endpoint_, fmt::format("SELECT * FROM ({}\n) LIMIT 0", sql));
    statement.NextRow();
    Columns columns;
    for (const Json& column : statement.columns().items())
      columns.push_back({.name = column["name"].text(), .type = TypeOf(column)});
    return columns;
  }

  RowStream Read(const std::string& sql, const Columns& columns) override {
    return RowByRow(
        columns.size(),
        [this, columns, statement = std::make_unique<Statement>(endpoint_, sql)](TextRows& rows) {
          const Json* row = statement->NextRow();
          if (row == nullptr) return false;
          if (row->items().size() != columns.size())
            throw endpoint_.Unreachable("the columns changed while they were read");
          for (size_t i = 0; i < columns.size(); ++i) {
            const Json& value = row->items()[i];
            std::string text = TextOf(value);
            if (columns[i].type == Type::kTimestamp) std::ranges::replace(text, ' ', 'T');
            value.is_null() ? rows.AddNull(i) : rows.Add(i, text);
          }
          return true;
        });
  }

  std::vector<TextRow> Ask(const std::string& sql) override {
    Statement statement(endpoint_, sql);
    std::vector<TextRow> rows;
    while (const Json* row = statement.NextRow()) {
      TextRow& cells = rows.emplace_back();
      for (const Json& value : row->items())
        cells.push_back(value.is_null() ? std::nullopt : std::optional(TextOf(value)));
    }
    return rows;
  }

  std::string QuoteName(std::string_view name) override { return Enclosed(name, '"'); }
  std::string QuoteText(std::string_view text) override { return Enclosed(text, '\''); }

 private:
  const Endpoint endpoint_;
};

}  // namespace

std::shared_ptr<Database> OpenTrino(const Endpoint& endpoint) {
  return std::make_shared<Trino>(endpoint);
}

}  // namespace varve::connectors
