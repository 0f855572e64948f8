#include "access/secrets.h"

#include <fmt/format.h>
#include <sodium.h>

#include <array>
#include <mutex>
#include <new>

#include "base/error.h"
#include "base/limits.h"

namespace varve::access {
namespace {

using Bits = std::array<unsigned char, 32>;

void StartSodium() {
  static const bool started = sodium_init() >= 0;
  Invariant(started, "libsodium starts");
}

std::string Hexadecimal(const Bits& bits) {
  std::array<char, 2 * sizeof(Bits) + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), bits.data(), bits.size());
}

constexpr int kBase64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

const unsigned char* BytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string ProofOf(std::string_view key, std::string_view text) {
  StartSodium();
  Bits bits{};
  const int status = crypto_generichash(bits.data(), bits.size(), BytesOf(text), text.size(),
                                        BytesOf(key), key.size());
  Invariant(status == 0 && !key.empty(), "a signing key is one from NewSecret");
  return Hexadecimal(bits);
}

// Each hash takes 64 MiB, so a crowd of sign-ins takes turns.
std::unique_lock<std::mutex> TurnToHash() {
  static std::mutex turn;
  StartSodium();
  return std::unique_lock(turn);
}

std::string Argon2(std::string_view password) {
  const auto turn = TurnToHash();
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(),
                            crypto_pwhash_OPSLIMIT_INTERACTIVE, crypto_pwhash_MEMLIMIT_INTERACTIVE,
                            crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw std::bad_alloc();
  }
  return hash.data();
}

}  // namespace

std::string NewSecret() {
  StartSodium();
  Bits bits{};
  randombytes_buf(bits.data(), bits.size());
  return Hexadecimal(bits);
}

std::string HashSecret(std::string_view secret) {
  StartSodium();
  Bits bits{};
  crypto_generichash(bits.data(), bits.size(),
                     reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), nullptr,
                     0);
  return Hexadecimal(bits);
}

std::string Signed(std::string_view key, std::string_view text) {
  std::string encoded(sodium_base64_encoded_len(text.size(), kBase64), '\0');
  sodium_bin2base64(encoded.data(), encoded.size(), BytesOf(text), text.size(), kBase64);
  encoded.pop_back();
  return ProofOf(key, encoded) + encoded;
}

std::optional<std::string> Unsigned(std::string_view key, std::string_view token) {
  constexpr size_t kProofDigits = 2 * sizeof(Bits);
  if (token.size() < kProofDigits) return std::nullopt;
  const std::string_view encoded = token.substr(kProofDigits);
  if (sodium_memcmp(token.data(), ProofOf(key, encoded).data(), kProofDigits) != 0)
    return std::nullopt;
  std::string text(encoded.size(), '\0');
  size_t size = 0;
  const int status =
      sodium_base642bin(reinterpret_cast<unsigned char*>(text.data()), text.size(), encoded.data(),
                        encoded.size(), nullptr, &size, nullptr, kBase64);
  Invariant(status == 0, "what was signed is base64");
  text.resize(size);
  return text;
}

std::string HashPassword(std::string_view password) {
  if (password.size() < limits::kShortestPassword || password.size() > limits::kLongestPassword) {
    throw Refusal("bad_password",
                  fmt::format("A password has from {} to {} characters.", limits::kShortestPassword,
                              limits::kLongestPassword),
                  "A few unrelated words make a good one.");
  }
  return Argon2(password);
}

bool PasswordMatches(const std::string& hash, std::string_view password) {
  if (password.size() > limits::kLongestPassword) return false;
  if (hash.empty()) {
    Argon2(password);
    return false;
  }
  const auto turn = TurnToHash();
  return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace varve::access
