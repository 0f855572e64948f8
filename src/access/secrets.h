// Making secrets, and the hashes that are stored in their place.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace varve::access {

// 256 random bits, safe in an address.
std::string NewSecret();

// A fast hash, for what cannot be guessed.
std::string HashSecret(std::string_view secret);

// The text and a proof that the key's holder wrote it, safe in an address. It hides nothing.
std::string Signed(std::string_view key, std::string_view text);

// That text again. Nothing if the proof fails.
std::optional<std::string> Unsigned(std::string_view key, std::string_view token);

// Argon2id. Refuses with `bad_password` one that is too short or too long.
std::string HashPassword(std::string_view password);

// Takes as long with an empty hash, so that the time does not tell who has an account.
bool PasswordMatches(const std::string& hash, std::string_view password);

}  // namespace varve::access
