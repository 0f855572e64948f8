#include "catalog/postgres/link.h"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <charconv>

#include "base/text.h"

namespace varve::catalog::postgres {
namespace {

using std::chrono::steady_clock;

constexpr size_t kMostPrepared = 1'000;
constexpr int kOldestServer = 14'00'00;

// PostgreSQL's own numbers for its types.
constexpr Oid kInferred = 0, kBool = 16, kInt8 = 20, kInt2 = 21, kInt4 = 23, kText = 25,
              kNumeric = 1700;

// A byte that PostgreSQL's text cannot hold is stored as this one and two hexadecimal digits.
constexpr char kEscape = '\x01';

std::string Escaped(std::string_view text) {
  const bool is_utf8 = IsUtf8(text);
  std::string escaped;
  escaped.reserve(text.size());
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= kEscape || (byte >= 0x80 && !is_utf8)) {
      escaped += fmt::format("{}{:02x}", kEscape, byte);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t at = text.find(kEscape); at != std::string_view::npos && at + 3 <= text.size();
       at = text.find(kEscape)) {
    unsigned char byte = 0;
    std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
    plain.append(text.substr(0, at)).push_back(static_cast<char>(byte));
    text.remove_prefix(at + 3);
  }
  plain += text;
  return plain;
}

Value ValueAt(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view text(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  const Oid type = PQftype(result, column);
  if (type == kBool) return int64_t{text == "t"};
  if (type == kInt8 || type == kInt4 || type == kInt2 || type == kNumeric) {
    if (const std::optional<int64_t> number = ParseInt(text)) return *number;
  }
  return Unescaped(text);
}

std::string FieldOf(const PGresult* result, int code) {
  const char* const text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

bool BecomesReadable(const PGconn* connection, std::chrono::milliseconds within) {
  pollfd socket{.fd = PQsocket(connection), .events = POLLIN};
  return poll(&socket, 1, static_cast<int>(within.count())) > 0;
}

PGconn* Connect(const Address& address) {
  // The URL comes last, and so may override the others.
  const auto names = std::to_array<const char*>(
      {"application_name", "connect_timeout", "keepalives_idle", "tcp_user_timeout",
       "target_session_attrs", "dbname", "client_encoding", nullptr});
  const auto values = std::to_array<const char*>(
      {"varve", "10", "30", "60000", "read-write", address.url.c_str(), "UTF8", nullptr});
  return PQconnectdbParams(names.data(), values.data(), 1);
}

}  // namespace

Address::Address(std::string given, std::chrono::seconds its_lease)
    : url(std::move(given)), lease(its_lease) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options.get();
       option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parts[option->keyword] = option->val;
  }
  shown = fmt::format("{}{}{}/{}", parts["host"], parts["port"].empty() ? "" : ":", parts["port"],
                      parts["dbname"]);
  // An @ there is the end of a password that was not escaped.
  if (options && (url.starts_with("postgresql://") || url.starts_with("postgres://")) &&
      !shown.contains('@'))
    return;
  throw Refusal("bad_setting", "The setting catalog is not the URL of a PostgreSQL database.",
                "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %40, %2F and %25 "
                "for an @, / or % in the password.");
}

Link::Link(const Address& address, std::chrono::seconds patience)
    : shown_(address.shown), patience_(patience), connection_(Connect(address), PQfinish) {
  PGconn* const connection = connection_.get();
  if (PQstatus(connection) != CONNECTION_OK) Break(PQerrorMessage(connection));
  PQsetNoticeProcessor(connection, [](void*, const char*) {}, nullptr);
  const char* const said = PQparameterStatus(connection, "server_encoding");
  const std::string_view encoding = said == nullptr ? "" : said;
  if (PQserverVersion(connection) < kOldestServer ||
      (encoding != "UTF8" && encoding != "SQL_ASCII")) {
    throw Refusal("bad_setting",
                  fmt::format("The catalog at {} is in {}, on PostgreSQL {}.", shown_, encoding,
                              PQserverVersion(connection) / 1'00'00),
                  "Give it a database in UTF8, on PostgreSQL 14 or later.");
  }
  RunScript(fmt::format("SET lock_timeout = '{}s'; SET tcp_user_timeout = '{}s'; SET jit = off",
                        kLongestWait.count(), address.lease.count()));
}

std::vector<Row> Link::Run(std::string_view sql, const std::vector<Value>& parameters) {
  if (!connection_) Break("the connection was lost");
  const int count = static_cast<int>(parameters.size());
  std::vector<Oid> types(count, kInferred);
  std::vector<std::string> texts(count);
  std::vector<const char*> values(count);
  for (int i = 0; i < count; ++i) {
    if (parameters[i].index() == 0) continue;
    const auto* const integer = std::get_if<int64_t>(&parameters[i]);
    types[i] = integer != nullptr ? kInt8 : kText;
    texts[i] = integer != nullptr ? std::to_string(*integer)
                                  : Escaped(std::get<std::string>(parameters[i]));
    values[i] = texts[i].c_str();
  }
  const std::string name = Prepare(std::string(sql), types);
  const Result result = Await(PQsendQueryPrepared(connection_.get(), name.c_str(), count,
                                                  values.data(), nullptr, nullptr, 0));
  std::vector<Row> rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    rows[row].values.resize(PQnfields(result.get()));
    for (int column = 0; column < PQnfields(result.get()); ++column)
      rows[row].values[column] = ValueAt(result.get(), row, column);
  }
  return rows;
}

void Link::RunScript(const std::string& sql) {
  if (!connection_) Break("the connection was lost");
  Await(PQsendQuery(connection_.get(), sql.c_str()));
}

void Link::Commit() {
  if (!IsOpen()) Break("the connection was lost");
  // PostgreSQL would roll back, and call that a success.
  if (PQtransactionStatus(connection_.get()) == PQTRANS_INERROR) {
    throw MachineFailure("catalog_failed",
                         "A statement failed in the catalog, so its transaction was undone.",
                         "Try again. PostgreSQL's log has the cause.");
  }
  try {
    RunScript("COMMIT");
  } catch (const Error&) {
    if (connection_) throw;
    throw MachineFailure(
        "outcome_unknown",
        "The catalog went away during a change, which it may or may not have kept.",
        "Look whether the change is there before you try again.");
  }
}

bool Link::IsOpen() {
  while (connection_ && BecomesReadable(connection_.get(), {})) {
    if (PQconsumeInput(connection_.get()) == 0) connection_.reset();
  }
  return connection_ != nullptr;
}

bool Link::IsInTransaction() const {
  return connection_ && PQtransactionStatus(connection_.get()) != PQTRANS_IDLE;
}

// Past the limit, a statement has no name, and lasts until the next.
std::string Link::Prepare(const std::string& sql, const std::vector<Oid>& types) {
  auto key = std::pair(sql, types);
  if (const auto known = prepared_.find(key); known != prepared_.end()) return known->second;
  std::string name = prepared_.size() < kMostPrepared ? fmt::format("s{}", prepared_.size()) : "";
  Await(PQsendPrepare(connection_.get(), name.c_str(), sql.c_str(), static_cast<int>(types.size()),
                      types.data()));
  if (!name.empty()) prepared_.emplace(std::move(key), name);
  return name;
}

Link::Result Link::Await(int was_sent) {
  PGconn* const connection = connection_.get();
  if (was_sent == 0) Break(PQerrorMessage(connection));
  const steady_clock::time_point deadline = steady_clock::now() + patience_;
  Result last(nullptr, PQclear);
  while (true) {
    while (PQisBusy(connection) != 0) {
      if (!BecomesReadable(connection, std::chrono::seconds(1)) && steady_clock::now() > deadline)
        Break(fmt::format("it gave no answer in {}", Counted(patience_.count(), "second")));
      if (PQconsumeInput(connection) == 0) Break(PQerrorMessage(connection));
    }
    PGresult* const next = PQgetResult(connection);
    if (next == nullptr) break;
    last.reset(next);
  }
  if (!last || PQstatus(connection) != CONNECTION_OK) Break(PQerrorMessage(connection));
  if (PQresultStatus(last.get()) == PGRES_FATAL_ERROR) throw Failure(last.get());
  return last;
}

void Link::Break(std::string_view why) {
  std::string message = fmt::format("Could not reach the catalog at {}: {}.", shown_,
                                    Trim(why.substr(0, why.find('\n'))));
  connection_.reset();
  throw MachineFailure("catalog_unreachable", std::move(message),
                       "Check that PostgreSQL runs, and the setting catalog, then try again.");
}

Error Link::Failure(const PGresult* result) const {
  const std::string state = FieldOf(result, PG_DIAG_SQLSTATE);
  if (state == "55P03") {
    return Refusal("busy", "The catalog was busy for a minute. Nothing was written.", "Try again.");
  }
  if (state == "54000") {
    return Refusal("too_large", "A name or path is too long for the catalog to index.",
                   "Keep it under 1,200 bytes.");
  }
  std::string message = fmt::format("Could not use the catalog at {}: {}.", shown_,
                                    FieldOf(result, PG_DIAG_MESSAGE_PRIMARY));
  if (state == "53100")
    return MachineFailure("disk_full", std::move(message), "Free some space and try again.");
  return MachineFailure("catalog_failed", std::move(message),
                        "Check that the database is varve's alone, and that its user may create "
                        "tables there.");
}

}  // namespace varve::catalog::postgres
