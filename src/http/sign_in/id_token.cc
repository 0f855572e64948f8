#include "http/sign_in/id_token.h"

#include <fmt/format.h>

// GCC wrongly warns of a union in picojson, which jwt-cpp brings.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <jwt-cpp/jwt.h>

#include "base/text.h"
#include "http/sign_in/credentials.h"

namespace varve::http {
namespace {

constexpr size_t kClockSkewSeconds = 60;

using Token = jwt::decoded_jwt<jwt::traits::kazuho_picojson>;
using Verifier = decltype(jwt::verify());

// The key's own type decides what it may verify, never the token: so not `none`, and no HMAC.
bool Allow(const Json& key, Verifier& verifier) {
  namespace algorithm = jwt::algorithm;
  if (key["kty"].text() == "RSA") {
    const std::string pem =
        jwt::helper::create_public_key_from_rsa_components(key["n"].text(), key["e"].text());
    verifier.allow_algorithm(algorithm::rs256(pem))
        .allow_algorithm(algorithm::rs384(pem))
        .allow_algorithm(algorithm::rs512(pem))
        .allow_algorithm(algorithm::ps256(pem));
    return true;
  }
  const std::string& curve = key["crv"].text();
  if (key["kty"].text() != "EC" || (curve != "P-256" && curve != "P-384")) return false;
  const std::string pem =
      jwt::helper::create_public_key_from_ec_components(curve, key["x"].text(), key["y"].text());
  curve == "P-256" ? verifier.allow_algorithm(algorithm::es256(pem))
                   : verifier.allow_algorithm(algorithm::es384(pem));
  return true;
}

void Verify(const Token& token, const TokenExpectations& expected) {
  std::error_code why;
  for (const Json& key : expected.keys["keys"].items()) {
    if (token.has_key_id() && token.get_key_id() != key["kid"].text()) continue;
    Verifier verifier = jwt::verify()
                            .with_issuer(expected.issuer)
                            .with_audience(expected.client_id)
                            .leeway(kClockSkewSeconds);
    if (key["use"].text() == "enc" || !Allow(key, verifier)) continue;
    verifier.verify(token, why);
    if (!why) return;
  }
  throw SignInFailed(why ? fmt::format("its token was refused ({})", why.message())
                         : "none of the provider's keys signed its token");
}

Json SignedClaims(const std::string& text, const TokenExpectations& expected) {
  try {
    const Token token = jwt::decode(text);
    Verify(token, expected);
    return Json::Parse(token.get_payload(), "The token");
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    throw SignInFailed("its token, or the key to it, is malformed");
  }
}

}  // namespace

Json VerifiedClaims(const std::string& token, const TokenExpectations& expected) {
  Json claims = SignedClaims(token, expected);
  if (claims["exp"].is_null() || claims["sub"].text().empty()) {
    throw SignInFailed("its token has no subject or no expiry");
  }
  if ((!claims["azp"].is_null() || claims["aud"].items().size() > 1) &&
      claims["azp"].text() != expected.client_id) {
    throw SignInFailed("its token was issued to another client");
  }
  if (!SameSecret(claims["nonce"].text(), expected.nonce)) {
    throw SignInFailed("its token belongs to another sign-in");
  }
  return claims;
}

Error SignInFailed(std::string_view why) {
  return Refusal("bad_credentials", fmt::format("The sign-in failed: {}.", why),
                 "Start again from the sign-in page.");
}

}  // namespace varve::http
