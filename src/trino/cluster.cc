#include "trino/cluster.h"

#include <fmt/format.h>

#include "net/address.h"

namespace varve::trino {
namespace {

constexpr int kAttemptsToStart = 2;

Error BadSettings(std::string message) {
  return Refusal("no_trino", std::move(message),
                 "The operator sets trino_url to a coordinator, such as "
                 "https://varve@trino.example.org:8443.");
}

// A connection's refusals speak of a source, which Trino is not here.
template <class Step>
auto Talking(Step step) {
  try {
    return step();
  } catch (const Error& error) {
    if (error.code.starts_with("source_") || error.code == "bad_json") throw Failure(error.message);
    throw;
  }
}

}  // namespace

connectors::Endpoint Cluster::Endpoint() const {
  connectors::Endpoint endpoint{.reach = {.is_admins = true}};
  std::optional<net::Url> url;
  if (url_.starts_with("http")) {
    try {
      endpoint.location = connectors::Location::Parse(url_, endpoint.secrets);
      url = net::Url::Parse(endpoint.location.WebAddress());
    } catch (const Error&) {
      url.reset();
    }
  }
  if (!url || !url->rest.empty() || endpoint.secrets != connectors::Secrets()) {
    throw BadSettings(
        "The setting trino_url must be an http or https address, with no path or password.");
  }
  if (!password_.empty() && !net::IsPrivateChannel(url->Origin()))
    throw BadSettings("With trino_password, the setting trino_url must be an https address.");
  endpoint.location = {.protocol = connectors::Protocol::kTrino,
                       .user = endpoint.location.user,
                       .servers = {{url->host, url->port}},
                       .options = {{"tls", url->secure ? "true" : "false"}}};
  endpoint.secrets.password = password_;
  return endpoint;
}

const Cluster& Require(const Cluster* cluster) {
  if (cluster == nullptr) throw BadSettings("This workspace has no Trino.");
  return *cluster;
}

Statement::Statement(const Cluster& cluster, const std::string& sql,
                     connectors::TrinoStatement::Refuse refuse,
                     const std::function<bool()>& abandoned) {
  connectors::Endpoint endpoint = cluster.Endpoint();
  if (abandoned) endpoint.abandoned = abandoned;
  Talking([&] { running_.emplace(std::move(endpoint), sql, std::move(refuse), kAttemptsToStart); });
}

std::span<const Json> Statement::NextRows() {
  return Talking([&] { return running_->NextRows(); });
}

void Statement::Finish() {
  while (!NextRows().empty()) {
  }
}

Error Failure(std::string_view why) {
  return Refusal("trino_failed", fmt::format("Trino failed: {}", why),
                 "Try again. If it lasts, the operator should check trino_url and trino_catalog, "
                 "and that every node of Trino can read the workspace's storage.");
}

bool IsUnavailable(const Error& error) {
  return error.code == "no_trino" || error.code == "trino_failed";
}

}  // namespace varve::trino
