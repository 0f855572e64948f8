#include "net/networks.h"

#include <arpa/inet.h>

#include <array>
#include <optional>

#include "base/text.h"

namespace varve::net {
namespace {

constexpr std::string_view kMapped = "::ffff:";

// IPv4 is held as its mapping into IPv6.
struct Network {
  std::array<unsigned char, 16> bytes{};
  int64_t bits = 128;
};

std::optional<Network> ParseNetwork(std::string_view text) {
  const size_t slash = text.find('/');
  const bool is_old = !text.contains(':');
  const std::string address = std::string(is_old ? kMapped : "").append(text.substr(0, slash));
  Network network;
  if (text.contains('\0') || inet_pton(AF_INET6, address.c_str(), network.bytes.data()) != 1) {
    return std::nullopt;
  }
  if (is_old && !text.contains('.')) return std::nullopt;
  if (slash == std::string_view::npos) return network;
  const int64_t most = is_old ? 32 : 128;
  const int64_t bits = ParseInt(text.substr(slash + 1)).value_or(-1);
  if (bits < 0 || bits > most) return std::nullopt;
  network.bits -= most - bits;
  return network;
}

}  // namespace

bool IsAddress(std::string_view text) { return !text.contains('/') && IsNetwork(text); }

bool IsNetwork(std::string_view text) { return ParseNetwork(text).has_value(); }

bool IsInNetwork(std::string_view address, std::string_view network) {
  const std::optional<Network> inner = ParseNetwork(address);
  const std::optional<Network> outer = ParseNetwork(network);
  if (!inner || !outer) return false;
  for (int64_t bit = 0; bit < outer->bits; ++bit) {
    if (((inner->bytes[bit / 8] ^ outer->bytes[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

std::string PlainAddress(std::string_view address) {
  if (address.starts_with(kMapped) && address.contains('.')) address.remove_prefix(kMapped.size());
  return std::string(address);
}

}  // namespace varve::net
