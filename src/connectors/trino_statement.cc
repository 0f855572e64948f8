#include "connectors/trino_statement.h"

#include <arrow/util/base64.h>

#include "connectors/remote_file.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

constexpr size_t kMostPageBytes = 128 * limits::kMiB;
constexpr int64_t kSecondsToCancel = 5;

}  // namespace

TrinoStatement::TrinoStatement(Endpoint endpoint, const std::string& sql, Refuse refuse,
                               int attempts)
    : endpoint_(std::move(endpoint)), refuse_(std::move(refuse)) {
  WebRequest request = RequestFor("POST", "/v1/statement");
  request.outgoing.body = sql;
  request.attempts = attempts;
  Take(request);
}

TrinoStatement::~TrinoStatement() {
  if (next_.empty()) return;
  try {
    endpoint_.abandoned = [] { return false; };
    WebRequest request = RequestFor("DELETE", next_);
    request.attempts = 1;
    request.outgoing.seconds = kSecondsToCancel;
    Request(endpoint_, request);
  } catch (const std::exception&) {
    return;  // It gives up by itself on a client that has gone.
  }
}

std::span<const Json> TrinoStatement::NextRows() {
  while (is_given_ || page_["data"].items().empty()) {
    if (next_.empty()) return {};
    endpoint_.StopIfAbandoned();
    Take(RequestFor("GET", next_));
  }
  is_given_ = true;
  return page_["data"].items();
}

WebRequest TrinoStatement::RequestFor(std::string method, const std::string& target) const {
  const Location& location = endpoint_.location;
  const std::string user = location.user.empty() ? "varve" : location.user;
  net::Headers headers = {{"X-Trino-User", user},
                          {"X-Trino-Time-Zone", "UTC"},
                          {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"},
                          {"Content-Type", "text/plain; charset=utf-8"}};
  if (!location.path.empty()) headers.emplace_back("X-Trino-Catalog", location.path);
  if (const std::string schema = location.Option("schema"); !schema.empty())
    headers.emplace_back("X-Trino-Schema", schema);
  if (!endpoint_.secrets.password.empty()) {
    headers.emplace_back("Authorization", "Basic " + arrow::util::base64_encode(
                                                         user + ":" + endpoint_.secrets.password));
  } else if (!endpoint_.secrets.token.empty()) {
    headers.emplace_back("Authorization", "Bearer " + endpoint_.secrets.token);
  }
  return {.outgoing = {.method = std::move(method),
                       .url = WebOrigin(location) + target,
                       .headers = std::move(headers),
                       .ca_file = location.Option("ca_file"),
                       .most_bytes = kMostPageBytes}};
}

void TrinoStatement::Take(const WebRequest& request) {
  page_ = Json::Parse(RequireSuccess(endpoint_, request).body, "The answer of Trino");
  is_given_ = false;
  // Only its path is taken, so that the password goes to no other server.
  next_ = net::Url::Parse(page_["nextUri"].text()).value_or(net::Url()).rest;
  if (!page_["columns"].is_null()) columns_ = page_["columns"];
  if (next_.empty() && !page_["nextUri"].is_null())
    throw endpoint_.Unreachable("its answer breaks off");
  if (!page_["error"].is_null()) throw refuse_(page_["error"]);
}

}  // namespace varve::connectors
