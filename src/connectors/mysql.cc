#include <dlfcn.h>
#include <fmt/format.h>
#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>

#include <filesystem>

#include <condition_variable>
#include <cstring>
#include <thread>
#include "base/limits.h"
#include "base/text.h"
#include "connectors/database.h"
#include "net/trust.h"

namespace varve::connectors {
namespace {

constexpr unsigned kBinaryCharacterSet = 63;
constexpr unsigned kConnectSeconds = 15;
constexpr unsigned kReadSeconds = 3'600;

Type DecimalType(const MYSQL_FIELD& field) {
  const auto scale = static_cast<int>(field.decimals);
  const int digits = static_cast<int>(field.length) - (scale > 0 ? 1 : 0) -
                     ((field.flags & UNSIGNED_FLAG) != 0 ? 0 : 1);
  // A sum is given far more digits than it ever has.
  if (digits > limits::kDecimalDigits && field.org_table_length > 0) return Type::kText;
  return Type::Decimal(std::clamp(digits, std::max(scale, 1), limits::kDecimalDigits), scale);
}

Type TypeOf(const MYSQL_FIELD& field) {
  const bool is_unsigned = (field.flags & UNSIGNED_FLAG) != 0;
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_YEAR:
      return Type::kInt16;
    case MYSQL_TYPE_SHORT:
      return is_unsigned ? Type::kInt32 : Type::kInt16;
    case MYSQL_TYPE_INT24:
      return Type::kInt32;
    case MYSQL_TYPE_LONG:
      return is_unsigned ? Type::kInt64 : Type::kInt32;
    case MYSQL_TYPE_LONGLONG:
      return is_unsigned ? Type::Decimal(20, 0) : Type::kInt64;
    case MYSQL_TYPE_BIT:
      if (field.length == 1) return Type::kBool;
      return field.length == 64 ? Type::Decimal(20, 0) : Type::kInt64;
    case MYSQL_TYPE_FLOAT:
      return Type::kFloat32;
    case MYSQL_TYPE_DOUBLE:
      return Type::kFloat64;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return DecimalType(field);
    case MYSQL_TYPE_DATE:
      return Type::kDate;
    case MYSQL_TYPE_TIME:
      return Type::kTime;
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      return Type::kTimestamp;
    case MYSQL_TYPE_JSON:
      return Type::kJson;
    case MYSQL_TYPE_NULL:
      return Type::kText;
    default:
      return field.charsetnr == kBinaryCharacterSet ? Type::kBinary : Type::kText;
  }
}

// A prepared statement, since the plain protocol rounds a FLOAT to six digits.
class Statement {
 public:
  Statement(const Endpoint& endpoint, MYSQL* connection, const std::string& sql)
      : endpoint_(endpoint), statement_(mysql_stmt_init(connection), mysql_stmt_close) {
    if (!statement_) throw endpoint.Unreachable(mysql_error(connection));
    Check(mysql_stmt_prepare(statement_.get(), sql.data(), sql.size()));
  }

  std::span<const MYSQL_FIELD> fields() const {
    return {mariadb_stmt_fetch_fields(statement_.get()), mysql_stmt_field_count(statement_.get())};
  }

  void Execute() {
    Check(mysql_stmt_execute(statement_.get()));
    slots_.resize(fields().size());
    binds_.resize(slots_.size());
    for (size_t i = 0; i < slots_.size(); ++i) Bind(i);
    if (!binds_.empty()) Check(mysql_stmt_bind_result(statement_.get(), binds_.data()));
  }

  bool Next() {
    if (slots_.empty()) return false;
    const int status = mysql_stmt_fetch(statement_.get());
    if (status == MYSQL_NO_DATA) return false;
    if (status != MYSQL_DATA_TRUNCATED) Check(status);
    for (unsigned i = 0; i < slots_.size(); ++i) {
      if (slots_[i].is_null != 0 || slots_[i].length < slots_[i].text.size()) continue;
      slots_[i].text.resize(slots_[i].length + 1);
      Bind(i);
      Check(mysql_stmt_fetch_column(statement_.get(), &binds_[i], i, 0));
      Check(mysql_stmt_bind_result(statement_.get(), binds_.data()));
    }
    return true;
  }

  // It lasts until the next call.
  std::optional<std::string_view> Value(size_t column) {
    const Slot& slot = slots_[column];
    if (slot.is_null != 0) return std::nullopt;
    const std::string_view text(slot.text.data(), std::min<size_t>(slot.length, slot.text.size()));
    switch (binds_[column].buffer_type) {
      case MYSQL_TYPE_FLOAT:
        return Spelled<float>(slot);
      case MYSQL_TYPE_DOUBLE:
        return Spelled<double>(slot);
      case MYSQL_TYPE_LONGLONG:
        return binds_[column].is_unsigned != 0 ? Spelled<uint64_t>(slot) : Spelled<int64_t>(slot);
      case MYSQL_TYPE_BIT:
        return spelled_ = std::to_string(std::ranges::fold_left(
                   text, uint64_t{0},
                   [](uint64_t bits, unsigned char byte) { return bits << 8U | byte; }));
      default:
        return text;
    }
  }

 private:
  struct Slot {
    std::string text = std::string(256, '\0');
    unsigned long length = 0;  // NOLINT(google-runtime-int): the library's type.
    my_bool is_null = 0;
    my_bool is_cut = 0;
  };

  void Bind(size_t column) {
    const MYSQL_FIELD& field = fields()[column];
    Slot& slot = slots_[column];
    MYSQL_BIND& bind = binds_[column] = {.length = &slot.length,
                                         .is_null = &slot.is_null,
                                         .buffer = slot.text.data(),
                                         .error = &slot.is_cut};
    bind.buffer_length = slot.text.size();
    bind.is_unsigned = (field.flags & UNSIGNED_FLAG) != 0 ? 1 : 0;
    bind.buffer_type = MYSQL_TYPE_STRING;
    if (TypeOf(field).is_integer() || field.type == MYSQL_TYPE_LONGLONG)
      bind.buffer_type = MYSQL_TYPE_LONGLONG;
    if (TypeOf(field).is_float() || field.type == MYSQL_TYPE_BIT) bind.buffer_type = field.type;
  }

  template <class Number>
  std::string_view Spelled(const Slot& slot) {
    Number number{};
    std::memcpy(&number, slot.text.data(), sizeof number);
    return spelled_ = fmt::to_string(number);
  }

  void Check(int status) const {
    if (status == 0) return;
    endpoint_.StopIfAbandoned();
    const char* const why = mysql_stmt_error(statement_.get());
    if (const unsigned code = mysql_stmt_errno(statement_.get());
        code == CR_SERVER_LOST || code == CR_SERVER_GONE_ERROR || code == CR_SSL_CONNECTION_ERROR) {
      throw endpoint_.Unreachable(why);
    }
    throw endpoint_.Refused(why,
                            "Check the table or query, and what the connection's user may do.");
  }

  const Endpoint& endpoint_;
  std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement_;
  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> binds_;
  std::string spelled_;
};

// The ways of signing in lie beside the library, wherever that has been installed.
std::string PluginFolder() {
  Dl_info library{};
  dladdr(mysql_get_client_info(), &library);
  return std::filesystem::path(library.dli_fname == nullptr ? "" : library.dli_fname)
             .parent_path() /
         "plugin";
}

class Mysql : public Database {
 public:
  explicit Mysql(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
    const Location& location = endpoint_.location;
    const std::string tls = location.Option("tls", "prefer");
    if (tls != "prefer" && tls != "require" && tls != "verify") {
      throw Refusal("bad_location", fmt::format("tls={} is unknown.", Shorten(tls)),
                    "Give prefer, require or verify.");
    }
    std::string why;
    for (const std::string& address : endpoint_.reach.Resolve(location.server().host)) {
      // A certificate is checked against the name, and then stands in for the checked address.
      if (Connect(tls == "verify" ? location.server().host : address, tls)) break;
      why = mysql_error(connection_.get());
      connection_.reset();
    }
    if (!connection_) throw endpoint_.Unreachable(why);
    if (tls != "prefer" && mysql_get_ssl_cipher(connection_.get()) == nullptr)
      throw endpoint_.Unreachable("it offers no TLS");
    for (const char* setting :
         {"SET time_zone = '+00:00', net_write_timeout = 3600",
          "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
          "START TRANSACTION"}) {
      if (mysql_query(connection_.get(), setting) != 0)
        throw endpoint_.Unreachable(mysql_error(connection_.get()));
    }
    watcher_ = std::jthread([this](const std::stop_token& stop) { Watch(stop); });
  }

  std::string Product() override {
    return fmt::format("MySQL {}", mysql_get_server_info(connection_.get()));
  }

  std::vector<Relation> Relations() override {
    std::vector<Relation> relations;
    for (const TextRow& row : Ask(R"sql(
        SELECT table_schema, table_name, table_type FROM information_schema.tables
        WHERE table_schema = database() OR database() IS NULL
          AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
        ORDER BY 1, 2)sql")) {
      relations.push_back({*row[0], *row[1], row[2] == "VIEW"});
    }
    return relations;
  }

  std::vector<std::string> KeyOf(const Relation& relation) override {
    return FirstColumn(Ask(fmt::format(R"sql(
        SELECT column_name FROM information_schema.statistics
        WHERE table_schema = {} AND table_name = {} AND index_name = 'PRIMARY' ORDER BY seq_in_index)sql",
                                       QuoteText(relation.schema), QuoteText(relation.name))));
  }

  // As a subquery it can only be a SELECT, and writes no file on the server.
  Columns Describe(const std::string& sql) override {
    const Statement statement(endpoint_, connection_.get(), AsSubquery(sql));
    Columns columns;
    for (const MYSQL_FIELD& field : statement.fields()) {
      columns.push_back({.name = field.name,
                         .type = TypeOf(field),
                         .zone = field.type == MYSQL_TYPE_TIMESTAMP ? "UTC" : ""});
    }
    return columns;
  }

  RowStream Read(const std::string& sql, const Columns& columns) override {
    auto statement = std::make_unique<Statement>(endpoint_, connection_.get(), sql);
    statement->Execute();
    if (statement->fields().size() != columns.size())
      throw endpoint_.Refused("its columns changed", "Try again.");
    return RowByRow(columns.size(),
                    [this, columns, statement = std::move(statement)](TextRows& rows) {
                      if (rows.rows() == 0) endpoint_.StopIfAbandoned();
                      if (!statement->Next()) return false;
                      for (size_t i = 0; i < columns.size(); ++i)
                        rows.Add(i, statement->Value(i), columns[i].type);
                      return true;
                    });
  }

  std::vector<TextRow> Ask(const std::string& sql) override {
    Statement statement(endpoint_, connection_.get(), sql);
    statement.Execute();
    std::vector<TextRow> rows;
    while (statement.Next()) {
      TextRow& row = rows.emplace_back(statement.fields().size());
      for (size_t i = 0; i < row.size(); ++i) row[i] = statement.Value(i);
    }
    return rows;
  }

  std::string QuoteName(std::string_view name) override { return Enclosed(name, '`'); }

  std::string QuoteText(std::string_view text) override {
    std::string escaped(2 * text.size() + 1, '\0');
    escaped.resize(
        mysql_real_escape_string(connection_.get(), escaped.data(), text.data(), text.size()));
    return "'" + escaped + "'";
  }

 private:
  static std::string AsSubquery(const std::string& sql) {
    return fmt::format("SELECT * FROM ({}\n) q", sql);
  }

  // The library's calls block, so another thread breaks the connection under them.
  void Watch(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested() && !endpoint_.abandoned()) {
      std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(200),
                                             [] { return false; });
    }
    if (!stop.stop_requested()) mariadb_cancel(connection_.get());
  }

  bool Connect(const std::string& host, const std::string& tls) {
    static const bool started = mysql_library_init(0, nullptr, nullptr) == 0;
    Invariant(started, "the MySQL client starts");
    const Location& location = endpoint_.location;
    connection_.reset(mysql_init(nullptr));
    const auto set = [&](mysql_option option, const void* value) {
      mysql_options(connection_.get(), option, value);
    };
    const unsigned no = 0;
    const unsigned tcp = MYSQL_PROTOCOL_TCP;
    const my_bool yes = 1;
    const my_bool verifies = tls == "verify" ? 1 : 0;
    set(MYSQL_OPT_PROTOCOL, &tcp);
    set(MYSQL_OPT_LOCAL_INFILE, &no);  // Or the server could ask for any file of this machine.
    set(MYSQL_OPT_CONNECT_TIMEOUT, &kConnectSeconds);
    set(MYSQL_OPT_READ_TIMEOUT, &kReadSeconds);
    set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
    set(MYSQL_PLUGIN_DIR, PluginFolder().c_str());
    set(MYSQL_OPT_SSL_ENFORCE, &yes);
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
    if (const std::string file =
            location.Option("ca_file", verifies != 0 ? net::TrustedCertificates() : "");
        !file.empty())
      set(MYSQL_OPT_SSL_CA, file.c_str());
    return mysql_real_connect(connection_.get(), host.c_str(), location.user.c_str(),
                              endpoint_.secrets.password.c_str(),
                              location.path.empty() ? nullptr : location.path.c_str(),
                              location.server().port, nullptr, 0) != nullptr;
  }

  Endpoint endpoint_;
  std::unique_ptr<MYSQL, decltype(&mysql_close)> connection_{nullptr, mysql_close};
  std::jthread watcher_;
};

}  // namespace

std::shared_ptr<Database> OpenMysql(const Endpoint& endpoint) {
  return std::make_shared<Mysql>(endpoint);
}

}  // namespace varve::connectors
