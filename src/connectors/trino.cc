// A catalog of Trino, such as Hive's, through its client protocol.
#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "connectors/database.h"
#include "connectors/remote_file.h"
#include "connectors/web.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

constexpr size_t kMostPageBytes = 128 * limits::kMiB;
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

// A running statement. If it is dropped before its end, Trino is told to stop.
class Statement {
 public:
  Statement(Endpoint endpoint, const std::string& sql) : endpoint_(std::move(endpoint)) {
    WebRequest request = RequestFor("POST", "/v1/statement");
    request.outgoing.body = sql;
    Take(request);
  }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;

  ~Statement() {
    if (next_.empty()) return;
    try {
      endpoint_.abandoned = [] { return false; };
      WebRequest request = RequestFor("DELETE", next_);
      request.attempts = 1;
      request.outgoing.seconds = 5;
      Request(endpoint_, request);
    } catch (const std::exception&) {
      return;  // It gives up by itself on a client that has gone.
    }
  }

  // Null at the end. Valid until the next call.
  const Json* NextRow() {
    while (row_ == page_["data"].items().size()) {
      if (next_.empty()) return nullptr;
      Take(RequestFor("GET", next_));
    }
    return &page_["data"].items()[row_++];
  }

  // Known by the first row, or the end.
  const Json& columns() const { return columns_; }

 private:
  WebRequest RequestFor(std::string method, const std::string& target) const {
    const Location& location = endpoint_.location;
    const std::string user = location.user.empty() ? "varve" : location.user;
    net::Headers headers = {{"X-Trino-User", user},
                            {"X-Trino-Catalog", location.path},
                            {"X-Trino-Time-Zone", "UTC"},
                            {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"},
                            {"Content-Type", "text/plain; charset=utf-8"}};
    if (const std::string schema = location.Option("schema"); !schema.empty())
      headers.emplace_back("X-Trino-Schema", schema);
    if (!endpoint_.secrets.password.empty()) {
      headers.emplace_back(
          "Authorization",
          "Basic " + arrow::util::base64_encode(user + ":" + endpoint_.secrets.password));
    } else if (!endpoint_.secrets.token.empty()) {
      headers.emplace_back("Authorization", "Bearer " + endpoint_.secrets.token);
    }
    return {.outgoing = {.method = std::move(method),
                         .url = WebOrigin(location) + target,
                         .headers = std::move(headers),
                         .ca_file = location.Option("ca_file"),
                         .most_bytes = kMostPageBytes}};
  }

  void Take(const WebRequest& request) {
    page_ = Json::Parse(RequireSuccess(endpoint_, request).body, "The answer of Trino");
    row_ = 0;
    // Only its path is taken, so that the password goes to no other server.
    next_ = net::Url::Parse(page_["nextUri"].text()).value_or(net::Url()).rest;
    if (!page_["columns"].is_null()) columns_ = page_["columns"];
    if (next_.empty() && !page_["nextUri"].is_null())
      throw endpoint_.Unreachable("its answer breaks off");
    const Json& error = page_["error"];
    if (error.is_null()) return;
    const std::string why = Shorten(error["message"].text(), 500);
    if (error["errorType"].text() == "INSUFFICIENT_RESOURCES") throw endpoint_.Unreachable(why);
    throw endpoint_.Refused(why, "Check the catalog, the table and the user's rights.");
  }

  Endpoint endpoint_;
  Json page_;
  Json columns_;
  size_t row_ = 0;
  std::string next_;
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
