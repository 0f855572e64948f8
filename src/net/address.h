// Web addresses: taking them apart, and putting users' text into them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace varve::net {

using Query = std::vector<std::pair<std::string, std::string>>;

// What a request asks for, decoded. A segment may hold a slash that was sent as %2F.
struct Target {
  std::vector<std::string> segments;
  Query query;

  // Refuses with `bad_request` a broken escape, a NUL, and text that is not UTF-8.
  static Target Parse(std::string_view text);

  // The first parameter of that name; empty if there is none.
  std::string_view Parameter(std::string_view name) const;
};

// Escapes all but letters, digits and -._~
std::string PercentEncoded(std::string_view text);

// "a=1&b=2", for an address or a form.
std::string QueryText(const Query& query);

struct Url {
  bool secure = false;
  std::string host;  // In lowercase, and without an IPv6 address's brackets.
  int port = 0;
  std::string rest;  // From the path on; empty for a bare "/".

  // Nothing unless it is an http or https address with a host and no user.
  static std::optional<Url> Parse(std::string_view text);

  // As a browser writes it: "https://example.org", with the port only if it is not the usual one.
  std::string Origin() const;

  // Whether what is sent there stays on this machine.
  bool IsLoopback() const;
};

// Whether it is an address to which secrets may be sent: https, or http to this machine.
bool IsPrivateChannel(std::string_view url);

}  // namespace varve::net
