// Where a connection leads, as one URL.
//
//   postgresql://HOST:PORT/DATABASE   mysql://HOST:PORT/DATABASE   sqlite:///FILE   odbc://DSN
//   kafka://HOST:PORT,HOST:PORT       https://HOST/PATH            /FOLDER s3://BUCKET/PREFIX
//   webhdfs://HOST:PORT/PATH          trino://HOST:PORT/CATALOG
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"

namespace varve::connectors {

enum class Protocol {
  kPostgres,
  kMysql,
  kSqlite,
  kOdbc,
  kTrino,
  kKafka,
  kHttp,
  kFolder,
  kS3,
  kWebHdfs
};
constexpr auto Spellings(Protocol) {
  return Spelled("postgresql", "mysql", "sqlite", "odbc", "trino", "kafka", "http", "folder", "s3",
                 "webhdfs");
}

constexpr bool IsDatabase(Protocol protocol) { return protocol <= Protocol::kTrino; }

// Never shown, logged or exported.
struct Secrets {
  std::string password;
  std::string token;
  std::map<std::string, std::string> headers;
  std::map<std::string, std::string> parameters;

  bool operator==(const Secrets&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.password, {"password", "The password, or S3's secret key."});
    field(self.token, {"token", "A bearer token, or S3's session token."});
    field(self.headers, {"headers", "Headers for each request."});
    field(self.parameters,
          {"parameters", "Parameters for each request's address, such as an API key."});
  }
};

constexpr FieldInfo kSecretsField = {
    "secrets", "A password, token, headers or parameters. They are never shown again.",
    kFromFile | kPrivate, "FILE"};

struct Server {
  std::string host;  // For S3 the bucket, and for ODBC the data source's name.
  int port = 0;      // The protocol's usual one, unless the URL gives another.
};

struct Location {
  Protocol protocol = Protocol::kFolder;
  std::string url;  // As it was given, without a password.
  std::string user;
  std::vector<Server> servers;  // Only Kafka has several, and only a file or folder has none.
  std::string path;             // Decoded. It starts with a slash only for a file or folder.
  std::map<std::string, std::string> options;  // The URL's parameters; none for http.

  // Refuses with `bad_location` an unknown scheme or option. A password goes to `secrets`.
  static Location Parse(std::string_view text, Secrets& secrets);

  const Server& server() const { return servers.front(); }
  std::string Option(const std::string& name, std::string_view otherwise = "") const;

  // For http: the URL without its user.
  std::string WebAddress() const;
};

// The web address without those of its parameters whose names are the usual ones for a secret.
std::string TakeSecretParameters(std::string_view url, Secrets& secrets);

}  // namespace varve::connectors
