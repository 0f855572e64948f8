// Making secrets, and the hashes that are stored in their place.
#pragma once

#include <string>
#include <string_view>

namespace varve::access {

// 256 random bits, safe in an address.
std::string NewSecret();

// A fast hash, for what cannot be guessed.
std::string HashSecret(std::string_view secret);

// Argon2id. Refuses with `bad_password` one that is too short or too long.
std::string HashPassword(std::string_view password);

// Takes as long with an empty hash, so that the time does not tell who has an account.
bool PasswordMatches(const std::string& hash, std::string_view password);

}  // namespace varve::access
