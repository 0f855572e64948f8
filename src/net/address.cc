#include "net/address.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace varve::net {
namespace {

constexpr std::string_view kUnreserved =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
constexpr int kLastPort = 65'535;

Error BadAddress(std::string_view complaint) {
  return Refusal("bad_request", fmt::format("The request's address {}.", complaint),
                 "Write it in UTF-8, and percent-encode each value.");
}

std::string Decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at];
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
        throw BadAddress("has a % that two hexadecimal digits do not follow");
      }
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  if (decoded.contains('\0')) throw BadAddress("holds a NUL");
  if (!IsUtf8(decoded)) throw BadAddress("is not UTF-8");
  return decoded;
}

int UsualPort(bool secure) { return secure ? 443 : 80; }

}  // namespace

Target Target::Parse(std::string_view text) {
  if (!text.starts_with('/')) throw BadAddress("does not start with a slash");
  const size_t mark = text.find('?');
  Target target;
  for (const std::string& segment : Split(text.substr(0, mark).substr(1), '/')) {
    target.segments.push_back(Decoded(segment));
  }
  if (mark == std::string_view::npos) return target;
  for (std::string& pair : Split(text.substr(mark + 1), '&')) {
    if (pair.empty()) continue;
    std::ranges::replace(pair, '+', ' ');
    const size_t equals = pair.find('=');
    target.query.emplace_back(Decoded(pair.substr(0, equals)),
                              equals == std::string::npos ? "" : Decoded(pair.substr(equals + 1)));
  }
  return target;
}

std::string_view Target::Parameter(std::string_view name) const {
  const auto found = std::ranges::find(query, name, &Query::value_type::first);
  return found == query.end() ? std::string_view() : found->second;
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    encoded += kUnreserved.contains(c) ? std::string(1, c)
                                       : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string QueryText(const Query& query) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : query) {
    pairs.push_back(PercentEncoded(name) + "=" + PercentEncoded(value));
  }
  return Join(pairs, "&");
}

std::optional<Url> Url::Parse(std::string_view text) {
  Url url{.secure = text.starts_with("https://")};
  if (!url.secure && !text.starts_with("http://")) return std::nullopt;
  text.remove_prefix(text.find("//") + 2);
  std::string_view host = text.substr(0, text.find_first_of("/?#"));
  if (text.substr(host.size()) != "/") url.rest = text.substr(host.size());

  std::optional<int64_t> port = UsualPort(url.secure);
  if (host.contains(':') && !host.ends_with(']')) {
    port = ParseInt(host.substr(host.rfind(':') + 1));
    host = host.substr(0, host.rfind(':'));
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const std::string_view allowed = bracketed ? "0123456789abcdefABCDEF:." : kUnreserved;
  if (host.empty() || host.find_first_not_of(allowed) != std::string_view::npos)
    return std::nullopt;
  if (!port || *port < 1 || *port > kLastPort) return std::nullopt;
  url.host = Lower(host);
  url.port = static_cast<int>(*port);
  return url;
}

std::string Url::Origin() const {
  return fmt::format("{}://{}{}", secure ? "https" : "http",
                     host.contains(':') ? "[" + host + "]" : host,
                     port == UsualPort(secure) ? "" : fmt::format(":{}", port));
}

bool Url::IsLoopback() const {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (host.starts_with("127.") && inet_pton(AF_INET, host.c_str(), &address) == 1);
}

bool IsPrivateChannel(std::string_view url) {
  const std::optional<Url> parts = Url::Parse(url);
  return parts && (parts->secure || parts->IsLoopback());
}

}  // namespace varve::net
