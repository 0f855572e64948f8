#include <fmt/format.h>
#include <sql.h>
#include <sqlext.h>

#include <array>

#include <bit>
#include <utility>
#include "base/limits.h"
#include "base/text.h"
#include "connectors/database.h"

namespace varve::connectors {
namespace {

constexpr SQLULEN kLoginSeconds = 15;

// The interface takes its input as not constant.
SQLCHAR* Characters(const std::string& text) {
  return reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.c_str()));
}

// It takes a number in place of a pointer, too.
SQLPOINTER AsSetting(SQLULEN number) { return std::bit_cast<SQLPOINTER>(number); }

class Handle {
 public:
  Handle(const Endpoint& endpoint, SQLSMALLINT kind, SQLHANDLE parent)
      : endpoint_(endpoint), kind_(kind) {
    if (!SQL_SUCCEEDED(SQLAllocHandle(kind, parent, &handle_)))
      throw endpoint.Unreachable("its ODBC driver failed");
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (kind_ == SQL_HANDLE_DBC) {
      SQLEndTran(kind_, handle_, SQL_ROLLBACK);
      SQLDisconnect(handle_);
    }
    SQLFreeHandle(kind_, handle_);
  }

  SQLHANDLE get() const { return handle_; }

  // False if there is no more data.
  bool Check(SQLRETURN status) const {
    if (SQL_SUCCEEDED(status) || status == SQL_NO_DATA) return status != SQL_NO_DATA;
    std::array<SQLCHAR, 6> state{};
    std::array<SQLCHAR, 1'024> words{};
    SQLGetDiagRec(kind_, handle_, 1, state.data(), nullptr, words.data(), words.size(), nullptr);
    const char* const why = reinterpret_cast<const char*>(words.data());
    if (kind_ == SQL_HANDLE_DBC || (state[0] == '0' && state[1] == '8'))
      throw endpoint_.Unreachable(why);
    throw endpoint_.Refused(why,
                            "Check the table or query, and what the connection's user may do.");
  }

 private:
  const Endpoint& endpoint_;
  SQLSMALLINT kind_;
  SQLHANDLE handle_ = nullptr;
};

Type TypeOf(SQLSMALLINT type, SQLULEN digits, SQLSMALLINT scale, bool is_unsigned) {
  switch (type) {
    case SQL_BIT:
      return Type::kBool;
    case SQL_TINYINT:
      return Type::kInt16;
    case SQL_SMALLINT:
      return is_unsigned ? Type::kInt32 : Type::kInt16;
    case SQL_INTEGER:
      return is_unsigned ? Type::kInt64 : Type::kInt32;
    case SQL_BIGINT:
      return is_unsigned ? Type::Decimal(20, 0) : Type::kInt64;
    case SQL_REAL:
      return Type::kFloat32;
    case SQL_FLOAT:
    case SQL_DOUBLE:
      return Type::kFloat64;
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      if (digits == 0 || digits > limits::kDecimalDigits || scale < 0 ||
          std::cmp_greater(scale, digits))
        return Type::kText;
      return Type::Decimal(static_cast<int>(digits), scale);
    case SQL_TYPE_DATE:
      return Type::kDate;
    case SQL_TYPE_TIME:
      return Type::kTime;
    case SQL_TYPE_TIMESTAMP:
      return Type::kTimestamp;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
      return Type::kBinary;
    default:
      return Type::kText;
  }
}

template <class Number>
std::optional<std::string> NumberAt(const Handle& statement, size_t column, SQLSMALLINT as) {
  Number number{};
  SQLLEN size = 0;
  statement.Check(SQLGetData(statement.get(), column + 1, as, &number, sizeof number, &size));
  return size == SQL_NULL_DATA ? std::nullopt : std::optional(fmt::to_string(number));
}

// A long value comes in pieces, and each piece of text ends in a NUL.
std::optional<std::string> ValueAt(const Handle& statement, size_t column, const Type& type) {
  if (type == Type::kFloat32) return NumberAt<float>(statement, column, SQL_C_FLOAT);
  if (type == Type::kFloat64) return NumberAt<double>(statement, column, SQL_C_DOUBLE);
  const bool is_binary = type == Type::kBinary;
  std::string value;
  std::array<char, 4'096> piece;
  const SQLLEN room = std::ssize(piece) - (is_binary ? 0 : 1);
  for (SQLLEN left = 0; statement.Check(SQLGetData(statement.get(), column + 1,
                                                   is_binary ? SQL_C_BINARY : SQL_C_CHAR,
                                                   piece.data(), piece.size(), &left));) {
    if (left == SQL_NULL_DATA) return std::nullopt;
    const bool has_more = left == SQL_NO_TOTAL || left > room;
    value.append(piece.data(), has_more ? room : left);
    if (!has_more) break;
  }
  return value;
}

std::vector<TextRow> AllRows(const Handle& statement) {
  SQLSMALLINT columns = 0;
  statement.Check(SQLNumResultCols(statement.get(), &columns));
  std::vector<TextRow> rows;
  while (statement.Check(SQLFetch(statement.get()))) {
    TextRow& row = rows.emplace_back(columns);
    for (size_t i = 0; i < row.size(); ++i) row[i] = ValueAt(statement, i, Type::kText);
  }
  return rows;
}

// Only a data source that the operator has defined, since a connection string can load any library.
// Not every driver honours read-only access, so nothing is ever committed.
class Odbc : public Database {
 public:
  explicit Odbc(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
    environment_.Check(
        SQLSetEnvAttr(environment_.get(), SQL_ATTR_ODBC_VERSION, AsSetting(SQL_OV_ODBC3), 0));
    const Handle& link = connection_.emplace(endpoint_, SQL_HANDLE_DBC, environment_.get());
    const auto given = [](const std::string& text) {
      return text.empty() ? nullptr : Characters(text);
    };
    SQLSetConnectAttr(link.get(), SQL_ATTR_LOGIN_TIMEOUT, AsSetting(kLoginSeconds), 0);
    link.Check(SQLConnect(link.get(), Characters(endpoint_.location.server().host), SQL_NTS,
                          given(endpoint_.location.user), SQL_NTS,
                          given(endpoint_.secrets.password), SQL_NTS));
    SQLSetConnectAttr(link.get(), SQL_ATTR_ACCESS_MODE, AsSetting(SQL_MODE_READ_ONLY), 0);
    SQLSetConnectAttr(link.get(), SQL_ATTR_AUTOCOMMIT, AsSetting(SQL_AUTOCOMMIT_OFF), 0);
  }

  std::string Product() override { return Info(SQL_DBMS_NAME) + " " + Info(SQL_DBMS_VER); }

  std::vector<Relation> Relations() override {
    const auto statement = NewStatement();
    statement->Check(SQLTables(statement->get(), nullptr, 0, nullptr, 0, nullptr, 0,
                               Characters("TABLE,VIEW"), SQL_NTS));
    std::vector<Relation> relations;
    for (const TextRow& row : AllRows(*statement)) {
      relations.push_back({row.at(1).value_or(""), row.at(2).value_or(""), row.at(3) == "VIEW"});
    }
    return relations;
  }

  std::vector<std::string> KeyOf(const Relation& relation) override {
    const auto statement = NewStatement();
    std::vector<std::string> key;
    // A driver need not know keys.
    if (!SQL_SUCCEEDED(
            SQLPrimaryKeys(statement->get(), nullptr, 0,
                           relation.schema.empty() ? nullptr : Characters(relation.schema), SQL_NTS,
                           Characters(relation.name), SQL_NTS)))
      return key;
    for (const TextRow& row : AllRows(*statement)) key.push_back(row.at(3).value_or(""));
    return key;
  }

  Columns Describe(const std::string& sql) override {
    const auto statement = Execute(fmt::format("SELECT * FROM ({}\n) q WHERE 1 = 0", sql));
    SQLSMALLINT count = 0;
    statement->Check(SQLNumResultCols(statement->get(), &count));
    Columns columns;
    for (SQLSMALLINT i = 1; i <= count; ++i) {
      std::array<SQLCHAR, 1'024> name{};
      SQLSMALLINT type = 0;
      SQLSMALLINT scale = 0;
      SQLULEN digits = 0;
      SQLLEN is_unsigned = 0;
      statement->Check(SQLDescribeCol(statement->get(), i, name.data(), name.size(), nullptr, &type,
                                      &digits, &scale, nullptr));
      SQLColAttribute(statement->get(), i, SQL_DESC_UNSIGNED, nullptr, 0, nullptr, &is_unsigned);
      columns.push_back({.name = reinterpret_cast<const char*>(name.data()),
                         .type = TypeOf(type, digits, scale, is_unsigned != 0)});
    }
    return columns;
  }

  RowStream Read(const std::string& sql, const Columns& columns) override {
    return RowByRow(columns.size(), [this, columns, statement = Execute(sql)](TextRows& rows) {
      if (rows.rows() == 0) endpoint_.StopIfAbandoned();
      if (!statement->Check(SQLFetch(statement->get()))) return false;
      for (size_t i = 0; i < columns.size(); ++i)
        rows.Add(i, ValueAt(*statement, i, columns[i].type), columns[i].type);
      return true;
    });
  }

  std::vector<TextRow> Ask(const std::string& sql) override { return AllRows(*Execute(sql)); }

  std::string QuoteName(std::string_view name) override {
    const std::string quote = Info(SQL_IDENTIFIER_QUOTE_CHAR);
    return Enclosed(name, Trim(quote).empty() ? '"' : quote.front());
  }

  std::string QuoteText(std::string_view text) override {
    if (!text.contains('\\')) return Enclosed(text, '\'');
    throw endpoint_.Refused("a value has a backslash, which drivers read in different ways",
                            "Use another column.");
  }

 private:
  std::unique_ptr<Handle> NewStatement() {
    return std::make_unique<Handle>(endpoint_, SQL_HANDLE_STMT, connection_->get());
  }

  std::unique_ptr<Handle> Execute(const std::string& sql) {
    auto statement = NewStatement();
    statement->Check(SQLExecDirect(statement->get(), Characters(sql), SQL_NTS));
    return statement;
  }

  std::string Info(SQLUSMALLINT what) {
    std::array<char, 256> text{};
    SQLGetInfo(connection_->get(), what, text.data(), text.size(), nullptr);
    return text.data();
  }

  Endpoint endpoint_;
  Handle environment_{endpoint_, SQL_HANDLE_ENV, nullptr};
  std::optional<Handle> connection_;
};

}  // namespace

std::shared_ptr<Database> OpenOdbc(const Endpoint& endpoint) {
  return std::make_shared<Odbc>(endpoint);
}

}  // namespace varve::connectors
