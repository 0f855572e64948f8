#include "connectors/endpoint.h"

#include <fmt/format.h>

#include "base/text.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

void Hide(std::string& text, const std::string& secret) {
  constexpr std::string_view kHidden = "[secret]";
  if (secret.empty()) return;
  for (const std::string& spelling : {secret, net::PercentEncoded(secret)}) {
    for (size_t at = text.find(spelling); at != std::string::npos;
         at = text.find(spelling, at + kHidden.size())) {
      text.replace(at, spelling.size(), kHidden);
    }
  }
}

std::string OneLine(std::string_view words, const Secrets& secrets) {
  std::string text(words);
  Hide(text, secrets.password);
  Hide(text, secrets.token);
  for (const auto* values : {&secrets.headers, &secrets.parameters}) {
    for (const auto& [name, value] : *values) Hide(text, value);
  }
  std::string line;
  for (const char c : Trim(text)) {
    const bool is_space = static_cast<unsigned char>(c) <= ' ';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : c;
  }
  if (line.ends_with('.')) line.pop_back();
  return Shorten(RepairUtf8(line), 500);
}

std::string NameOf(const Location& location) {
  return location.servers.empty() ? location.path : location.server().host;
}

}  // namespace

void Endpoint::StopIfAbandoned() const {
  if (abandoned()) throw Refusal("cancelled", "It was cancelled.", "Ask again.");
}

Error Endpoint::Unreachable(std::string_view why) const {
  return Refusal("source_unreachable",
                 fmt::format("{} cannot be reached: {}.", NameOf(location), OneLine(why, secrets)),
                 "Check that it is running, and the connection's address, user and password.");
}

Error Endpoint::Refused(std::string_view why, std::string hint) const {
  return Refusal("source_refused",
                 fmt::format("{} refused: {}.", NameOf(location), OneLine(why, secrets)),
                 std::move(hint));
}

}  // namespace varve::connectors
