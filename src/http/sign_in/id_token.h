// Checks an OpenID Connect ID token. Only its source file knows jwt-cpp.
#pragma once

#include <string>

#include "base/error.h"
#include "base/json.h"

namespace varve::http {

struct TokenExpectations {
  std::string issuer;
  std::string client_id;
  std::string nonce;
  Json keys;  // The provider's JWKS.
};

// The claims of a token that one of the keys signed with RSA or ECDSA, that is meant for this
// client and this sign-in, and that has not expired. Refuses any other.
Json VerifiedClaims(const std::string& token, const TokenExpectations& expected);

// `bad_credentials`: "The sign-in failed: `why`."
Error SignInFailed(std::string_view why);

}  // namespace varve::http
