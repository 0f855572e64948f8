#include "http/sign_in/oidc.h"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>

#include "access/secrets.h"
#include "base/text.h"
#include "http/sign_in/credentials.h"
#include "http/sign_in/id_token.h"

namespace varve::http {
namespace {

constexpr std::string_view kFlowCookie = "varve_sign_in";
constexpr int64_t kFlowSeconds = 600;
constexpr int64_t kProviderSeconds = 15;
constexpr int64_t kDiscoveryMicros = 3'600'000'000;

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string Base64(std::span<const unsigned char> bytes, int variant) {
  std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), variant);
  text.pop_back();
  return text;
}

using access::NewSecret;

// SHA-256, spelled as PKCE wants it.
std::string Digest(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), Bytes(text), text.size());
  return Base64(digest, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

struct Flow {
  std::string secret;
  std::string state = Digest("state " + secret);
  std::string nonce = Digest("nonce " + secret);
  std::string verifier = Digest("verifier " + secret);
};

Error ProviderFailed(std::string_view why) {
  return MachineFailure("provider_failed", fmt::format("The sign-in provider failed: {}", why),
                        "Check oidc_issuer, oidc_client_id and oidc_client_secret.");
}

operations::Vouched PersonOf(const Json& claims) {
  const std::string& email = claims["email"].text();
  std::string name = claims["preferred_username"].text();
  if (name.empty()) name = email.empty() ? claims["sub"].text() : email;
  return {.issuer = claims["iss"].text(),
          .subject = claims["sub"].text(),
          .name = name.substr(0, name.find('@')),
          .display_name = claims["name"].text(),
          .verified_email = claims["email_verified"].text() == "true" ? email : ""};
}

}  // namespace

Oidc::Oidc(OidcSettings settings, operations::Service& service, std::string_view public_url,
           bool secure_cookies)
    : settings_(std::move(settings)),
      service_(service),
      callback_(fmt::format("{}{}", public_url, kOidcCallback)),
      secure_cookies_(secure_cookies) {
  Invariant(sodium_init() >= 0, "libsodium starts");
}

Response Oidc::Start() {
  const std::string endpoint = Discover()["authorization_endpoint"].text();
  const Flow flow{NewSecret()};
  const std::string query = net::QueryText({{"response_type", "code"},
                                            {"client_id", settings_.client_id},
                                            {"redirect_uri", callback_},
                                            {"scope", "openid profile email"},
                                            {"state", flow.state},
                                            {"nonce", flow.nonce},
                                            {"code_challenge", Digest(flow.verifier)},
                                            {"code_challenge_method", "S256"}});
  return {.status = 303,
          .headers = {
              {"Location", endpoint + (endpoint.contains('?') ? "&" : "?") + query},
              {"Set-Cookie", CookieText(kFlowCookie, flow.secret, kFlowSeconds, secure_cookies_)}}};
}

Response Oidc::Finish(const Visit& visit) {
  const Flow flow{CookieValue(visit.request(), kFlowCookie)};
  if (flow.secret.empty() || !SameSecret(visit.target.Parameter("state"), flow.state)) {
    throw SignInFailed("this browser did not start it, or it took too long");
  }
  const std::string_view code = visit.target.Parameter("code");
  if (code.empty()) {
    throw SignInFailed(
        fmt::format("the provider said \"{}\"", Shorten(visit.target.Parameter("error"))));
  }
  const Json provider = Discover();
  const std::string token = Redeem(provider, code, flow.verifier);
  // The keys are fetched each time, so that the provider may change them whenever it likes.
  operations::Vouched person =
      PersonOf(VerifiedClaims(token, {.issuer = provider["issuer"].text(),
                                      .client_id = settings_.client_id,
                                      .nonce = flow.nonce,
                                      .keys = Ask({.url = provider["jwks_uri"].text()})}));
  person.may_be_new = settings_.new_users;
  Response response{.status = 303,
                    .headers = {{"Location", "/"},
                                {"Set-Cookie", CookieText(kFlowCookie, "", 0, secure_cookies_)}}};
  service_.SignIn(person, {.address = visit.address,
                           .keep_session = SessionKeeper(response.headers, secure_cookies_)});
  return response;
}

Json Oidc::Discover() {
  {
    const std::scoped_lock lock(mutex_);
    if (SystemTime().micros - discovered_at_.micros < kDiscoveryMicros) return provider_;
  }
  const auto bare = [](const std::string& url) {
    return url.substr(0, url.find_last_not_of('/') + 1);
  };
  Json provider = Ask({.url = bare(settings_.issuer) + "/.well-known/openid-configuration"});
  if (bare(provider["issuer"].text()) != bare(settings_.issuer)) {
    throw ProviderFailed(fmt::format("it calls itself {}.", Shorten(provider["issuer"].text())));
  }
  for (const char* endpoint : {"authorization_endpoint", "token_endpoint", "jwks_uri"}) {
    if (net::IsPrivateChannel(provider[endpoint].text())) continue;
    throw ProviderFailed(fmt::format("its {} is not an https address.", endpoint));
  }
  const std::scoped_lock lock(mutex_);
  discovered_at_ = SystemTime();
  return provider_ = std::move(provider);
}

Json Oidc::Ask(net::Outgoing outgoing) const {
  outgoing.ca_file = settings_.ca_file;
  outgoing.seconds = kProviderSeconds;
  outgoing.headers.emplace_back("Accept", "application/json");
  Response response;
  Json answer;
  try {
    response = net::Fetch(outgoing);
    answer = Json::Parse(response.body, "Its answer");
  } catch (const Error& error) {
    throw ProviderFailed(error.code == "bad_json"
                             ? fmt::format("it answered {}, with no JSON.", response.status)
                             : error.message);
  }
  if (response.status == 200) return answer;
  if (answer["error"].text() == "invalid_grant") throw SignInFailed("its code is no longer good");
  throw ProviderFailed(
      fmt::format("it answered {}, \"{}\".", response.status, Shorten(answer["error"].text())));
}

std::string Oidc::Redeem(const Json& provider, std::string_view code,
                         std::string_view verifier) const {
  net::Query form{{"grant_type", "authorization_code"},
                  {"code", std::string(code)},
                  {"redirect_uri", callback_},
                  {"code_verifier", std::string(verifier)}};
  net::Outgoing outgoing{.method = "POST", .url = provider["token_endpoint"].text()};
  const std::vector<Json>& methods = provider["token_endpoint_auth_methods_supported"].items();
  const bool takes_basic =
      methods.empty() || std::ranges::contains(methods, "client_secret_basic", &Json::text);
  if (takes_basic && !settings_.client_secret.empty()) {
    const std::string pair = net::PercentEncoded(settings_.client_id) + ":" +
                             net::PercentEncoded(settings_.client_secret);
    outgoing.headers.emplace_back(
        "Authorization",
        "Basic " + Base64({Bytes(pair), pair.size()}, sodium_base64_VARIANT_ORIGINAL));
  } else {
    form.emplace_back("client_id", settings_.client_id);
    if (!settings_.client_secret.empty())
      form.emplace_back("client_secret", settings_.client_secret);
  }
  outgoing.body = net::QueryText(form);
  return Ask(std::move(outgoing))["id_token"].text();
}

}  // namespace varve::http
