#include "connectors/postgres/link.h"

#include <libpq-fe.h>
#include <poll.h>

#include "base/text.h"
#include "connectors/database.h"
#include "net/trust.h"

namespace varve::connectors::postgres {
namespace {

constexpr std::chrono::milliseconds kPatience{100};

constexpr const char* kSpellings =
    "SET DateStyle = ISO; SET TimeZone = UTC; SET IntervalStyle = iso_8601; SET extra_float_digits "
    "= 3; "
    "SET bytea_output = hex; SET lc_monetary = 'C'; SET standard_conforming_strings = on";

PGconn* Connect(const Endpoint& endpoint, Link::Purpose purpose) {
  const Location& location = endpoint.location;
  const std::vector<std::string> addresses = endpoint.reach.Resolve(location.server().host);
  std::map<std::string, std::string> words = {
      {"host", Join(std::vector(addresses.size(), location.server().host), ",")},
      {"hostaddr", Join(addresses, ",")},
      {"port", std::to_string(location.server().port)},
      {"dbname", location.path},
      {"user", location.user},
      {"password", endpoint.secrets.password},
      {"sslmode", location.Option("sslmode", "prefer")},
      {"sslrootcert", location.Option("ca_file", location.Option("sslmode") == "verify-full"
                                                     ? net::TrustedCertificates()
                                                     : "")},
      {"replication", purpose == Link::Purpose::kReplication ? "database" : "false"},
      {"application_name", "varve"},
      {"client_encoding", "UTF8"},
      {"connect_timeout", "15"},
      {"keepalives_idle", "30"},
      {"tcp_user_timeout", "120000"}};
  // libpq would fall back on the passwords, tickets and certificates of the server's own account.
  if (!endpoint.is_operators) {
    if (endpoint.secrets.password.empty()) words["password"] = " ";
    words["gssencmode"] = words["sslcertmode"] = "disable";
    words["require_auth"] = "!gss";
  }
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : words) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return PQconnectdbParams(names.data(), values.data(), 0);
}

std::string FieldOf(const PGresult* result, int code) {
  const char* const text = PQresultErrorField(result, code);
  return text == nullptr ? "" : text;
}

}  // namespace

Link::Link(Endpoint endpoint, Purpose purpose)
    : endpoint_(std::move(endpoint)), connection_(Connect(endpoint_, purpose), PQfinish) {
  if (PQstatus(connection_.get()) != CONNECTION_OK) throw Broken();
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  Run(kSpellings);
}

std::vector<TextRow> Link::Run(const std::string& sql) {
  const Result result = LastResult(PQsendQuery(connection_.get(), sql.c_str()));
  std::vector<TextRow> rows(PQntuples(result.get()), TextRow(PQnfields(result.get())));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < std::ssize(rows[row]); ++column) {
      if (PQgetisnull(result.get(), row, column) == 0)
        rows[row][column] = PQgetvalue(result.get(), row, column);
    }
  }
  return rows;
}

std::vector<Field> Link::Describe(const std::string& sql) {
  LastResult(PQsendPrepare(connection_.get(), "", sql.c_str(), 0, nullptr));
  const Result result = LastResult(PQsendDescribePrepared(connection_.get(), ""));
  std::vector<Field> fields(PQnfields(result.get()));
  for (int i = 0; i < std::ssize(fields); ++i) {
    fields[i] = {PQfname(result.get(), i), PQftype(result.get(), i), PQfmod(result.get(), i)};
  }
  return fields;
}

Link::Copied Link::ReadCopy(std::string& out, std::chrono::milliseconds patience) {
  char* bytes = nullptr;
  int size = PQgetCopyData(connection_.get(), &bytes, 1);
  if (size == 0) {
    Await(patience);
    size = PQgetCopyData(connection_.get(), &bytes, 1);
  }
  if (size == 0) return Copied::kNothingYet;
  if (size == -1) {
    LastResult(1);
    return Copied::kEnd;
  }
  if (size < 0) throw Broken();
  const std::unique_ptr<char, decltype(&PQfreemem)> owner(bytes, PQfreemem);
  out.append(bytes, size);
  return Copied::kMessage;
}

void Link::WriteCopy(std::string_view message) {
  if (PQputCopyData(connection_.get(), message.data(), static_cast<int>(message.size())) != 1 ||
      PQflush(connection_.get()) != 0) {
    throw Broken();
  }
}

bool Link::IsInTransaction() const {
  return PQtransactionStatus(connection_.get()) == PQTRANS_INTRANS;
}

void Link::Await(std::chrono::milliseconds patience) {
  endpoint_.StopIfAbandoned();
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  poll(&socket, 1, static_cast<int>(patience.count()));
  if (PQconsumeInput(connection_.get()) == 0) throw Broken();
}

Link::Result Link::LastResult(int was_sent) {
  if (was_sent == 0) throw Broken();
  Result last(nullptr, PQclear);
  while (true) {
    while (PQisBusy(connection_.get()) != 0) Await(kPatience);
    PGresult* const next = PQgetResult(connection_.get());
    if (next == nullptr) break;
    last.reset(next);
    const ExecStatusType status = PQresultStatus(next);
    if (status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH || status == PGRES_COPY_IN ||
        status == PGRES_FATAL_ERROR)
      break;
  }
  if (!last) throw Broken();
  if (PQresultStatus(last.get()) != PGRES_FATAL_ERROR) return last;
  const std::string state = FieldOf(last.get(), PG_DIAG_SQLSTATE);
  // These classes are a lost connection, and a server that is starting or stopping.
  if (state.empty() || state.starts_with("08") || state.starts_with("57P")) {
    throw endpoint_.Unreachable(PQresultErrorMessage(last.get()));
  }
  while (PGresult* const rest = PQgetResult(connection_.get())) PQclear(rest);
  const std::string hint = FieldOf(last.get(), PG_DIAG_MESSAGE_HINT);
  throw endpoint_.Refused(
      FieldOf(last.get(), PG_DIAG_MESSAGE_PRIMARY),
      hint.empty() ? "Check the table or query, and what the connection's user may do." : hint);
}

Error Link::Broken() const { return endpoint_.Unreachable(PQerrorMessage(connection_.get())); }

std::string QuoteName(std::string_view name) { return Enclosed(name, '"'); }
std::string QuoteText(std::string_view text) { return Enclosed(text, '\''); }

}  // namespace varve::connectors::postgres
