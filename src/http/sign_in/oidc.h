// Signing in through an OpenID Connect provider: the code flow, with PKCE.
//
// A sign-in's state, nonce and verifier all derive from one secret in the browser's cookie, so the
// server keeps nothing, and no other browser can finish it.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "http/visit.h"
#include "net/fetch.h"
#include "operations/service.h"

namespace varve::http {

constexpr std::string_view kOidcCallback = "/auth/oidc/callback";

struct OidcSettings {
  std::string issuer;
  std::string client_id;
  std::string client_secret;
  std::string ca_file;
  bool new_users = false;

  void Fields(this auto& self, auto&& field) {
    field(self.issuer, {"oidc_issuer", "The OpenID Connect provider.", 0, "URL"});
    field(self.client_id, {"oidc_client_id", "This server's id at the provider.", 0, "ID"});
    field(self.client_secret, {"oidc_client_secret", "Its secret, if it has one.", kPrivate});
    field(self.ca_file, {"oidc_ca_file", "Certificates to trust for the provider.", 0, "FILE"});
    field(self.new_users, {"oidc_new_users", "Make a user of anyone whom the provider knows."});
  }
};

// Safe from several threads. Fails with `provider_failed` if the provider does.
class Oidc {
 public:
  Oidc(OidcSettings settings, operations::Service& service, std::string_view public_url,
       bool secure_cookies);

  // Sends the browser to the provider.
  Response Start();

  // Takes it back, and starts its session. Refuses with `bad_credentials`.
  Response Finish(const Visit& visit);

 private:
  Json Discover();
  Json Ask(net::Outgoing outgoing) const;
  std::string Redeem(const Json& provider, std::string_view code, std::string_view verifier) const;

  const OidcSettings settings_;
  operations::Service& service_;
  const std::string callback_;
  const bool secure_cookies_;

  std::mutex mutex_;
  Json provider_;
  Instant discovered_at_;
};

}  // namespace varve::http
