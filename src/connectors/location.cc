#include "connectors/location.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "net/address.h"
#include "net/links.h"

namespace varve::connectors {
namespace {

constexpr size_t kMostUrlBytes = 8'192;

struct Scheme {
  std::string_view name;
  Protocol protocol;
  int port;
  std::string_view options;
};

constexpr auto kSchemes = std::to_array<Scheme>({
    {"postgresql", Protocol::kPostgres, 5432, "sslmode,ca_file"},
    {"postgres", Protocol::kPostgres, 5432, "sslmode,ca_file"},
    {"mysql", Protocol::kMysql, 3306, "tls,ca_file"},
    {"mariadb", Protocol::kMysql, 3306, "tls,ca_file"},
    {"sqlite", Protocol::kSqlite, 0, ""},
    {"odbc", Protocol::kOdbc, 0, ""},
    {"trino", Protocol::kTrino, 8080, "tls,schema,ca_file"},
    {"kafka", Protocol::kKafka, 9092, "tls,mechanism,ca_file"},
    {"http", Protocol::kHttp, 80, ""},
    {"https", Protocol::kHttp, 443, ""},
    {"file", Protocol::kFolder, 0, ""},
    {"s3", Protocol::kS3, 0, "endpoint,region,ca_file"},
    {"webhdfs", Protocol::kWebHdfs, 9870, "tls,ca_file"},
});

// It never quotes the address, which may hold a password.
Error BadLocation(std::string_view complaint, std::string hint) {
  return Refusal("bad_location", fmt::format("The address {}.", complaint), std::move(hint));
}

std::string Decoded(std::string_view text) {
  try {
    return Join(net::Target::Parse(fmt::format("/{}", text)).segments, "/");
  } catch (const Error&) {
    throw BadLocation("has a broken % escape", "Write a percent sign as %25.");
  }
}

const Scheme& SchemeNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kSchemes, Lower(name), &Scheme::name);
  if (found != kSchemes.end()) return *found;
  throw BadLocation("is of no kind that varve reads",
                    "Start it with postgresql, mysql, sqlite, odbc, trino, kafka, http, https, s3 "
                    "or webhdfs, and ://. Or give a folder's path.");
}

Error NoHost(const Scheme& scheme) {
  return BadLocation("has no valid host and port",
                     fmt::format("Write it as {}://USER@HOST:PORT/PATH. In a password, write / ? "
                                 "and # as %2F, %3F and %23.",
                                 scheme.name));
}

Server ServerIn(std::string_view text, const Scheme& scheme) {
  if (scheme.protocol == Protocol::kOdbc && !text.empty() && !text.contains(':'))
    return {Decoded(text)};
  const std::optional<net::Url> url = net::Url::Parse(fmt::format("http://{}", text));
  if (!url) throw NoHost(scheme);
  const bool has_port = text.contains(':') && !text.ends_with(']');
  return {url->host, has_port ? url->port : scheme.port};
}

void ReadOptions(std::string_view query, const Scheme& scheme, Location& location) {
  const std::vector<std::string> known = Split(scheme.options, ',');
  for (auto& [name, value] : net::Target::Parse(fmt::format("/?{}", query)).query) {
    if (name.empty() || !std::ranges::contains(known, name)) {
      throw BadLocation(
          fmt::format("has the unknown option \"{}\"", Shorten(name, 40)),
          scheme.options.empty() ? "It takes none." : fmt::format("It takes {}.", Join(known)));
    }
    location.options[name] = std::move(value);
  }
}

}  // namespace

Location Location::Parse(std::string_view text, Secrets& secrets) {
  if (text.empty() || text.size() > kMostUrlBytes || !IsUtf8(text) ||
      std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
    throw BadLocation("is empty, too long or not one line of text", "Give a URL or a path.");
  }
  const size_t mark = text.find("://");
  if (mark == std::string_view::npos) return {.url = std::string(text), .path = std::string(text)};
  const Scheme& scheme = SchemeNamed(text.substr(0, mark));
  std::string_view rest = text.substr(mark + 3);
  Location location{.protocol = scheme.protocol, .url = fmt::format("{}://", scheme.name)};
  if (scheme.protocol == Protocol::kFolder || scheme.protocol == Protocol::kSqlite) {
    location.url += rest;
    location.path = rest;
    return location;
  }
  if (const size_t at = rest.substr(0, rest.find_first_of("/?#")).rfind('@');
      at != std::string_view::npos) {
    const std::string_view user = rest.substr(0, std::min(at, rest.find(':')));
    if (user.size() < at)
      secrets.password = Decoded(rest.substr(user.size() + 1, at - user.size() - 1));
    location.user = Decoded(user);
    location.url += fmt::format("{}@", user);
    rest.remove_prefix(at + 1);
  }
  location.url += rest;
  const std::string_view hosts = rest.substr(0, rest.find_first_of("/?#"));
  if (scheme.protocol == Protocol::kKafka && !hosts.empty()) {
    for (const std::string& host : Split(hosts, ','))
      location.servers.push_back(ServerIn(host, scheme));
  } else {
    location.servers.push_back(ServerIn(hosts, scheme));
  }
  if (scheme.protocol == Protocol::kHttp) {
    location.url = TakeSecretParameters(location.url, secrets);
    return location;
  }
  rest.remove_prefix(hosts.size());
  // A password that starts with digits and holds a slash would pass for a port and a path.
  if (location.user.empty() && hosts.contains(':') && rest.contains('@')) throw NoHost(scheme);
  const std::string_view path = rest.substr(0, rest.find('?'));
  if (!path.empty()) location.path = Decoded(path.substr(1));
  if (path.size() < rest.size()) ReadOptions(rest.substr(path.size() + 1), scheme, location);
  return location;
}

std::string TakeSecretParameters(std::string_view url, Secrets& secrets) {
  static constexpr auto kNames =
      Spelled("accesskey", "accesstoken", "apikey", "apitoken", "appid", "auth", "authtoken",
              "clientsecret", "key", "password", "secret", "sig", "signature", "subscriptionkey",
              "token", "xamzsecuritytoken", "xamzsignature", "xgoogsignature");
  url = url.substr(0, url.find('#'));
  std::string place = net::WithoutQuery(url);
  if (place.size() == url.size()) return place;
  std::vector<std::string> kept;
  for (const std::string& pair : Split(url.substr(place.size() + 1), '&')) {
    const std::string name = pair.substr(0, pair.find('='));
    std::string plain = Lower(name);
    std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
    if (name.size() < pair.size() && std::ranges::contains(kNames, plain)) {
      secrets.parameters[name] = Decoded(pair.substr(name.size() + 1));
    } else {
      kept.push_back(pair);
    }
  }
  return kept.empty() ? place : place + "?" + Join(kept, "&");
}

std::string Location::Option(const std::string& name, std::string_view otherwise) const {
  const auto found = options.find(name);
  return found == options.end() ? std::string(otherwise) : found->second;
}

std::string Location::WebAddress() const {
  const size_t start = url.find("://") + 3;
  const size_t at = url.substr(0, url.find_first_of("/?#", start)).rfind('@');
  return at == std::string::npos ? url : url.substr(0, start) + url.substr(at + 1);
}

}  // namespace varve::connectors
