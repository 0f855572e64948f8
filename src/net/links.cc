#include "net/links.h"

#include <curl/urlapi.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "net/address.h"

namespace varve::net {
namespace {

// Takes a link's parameters off the front of `rest`, and tells whether they say rel=next.
bool TakeIsNext(std::string_view& rest) {
  std::vector<std::string> parameters(1);
  for (bool is_quoted = false; !rest.empty() && (is_quoted || rest.front() != ',');
       rest.remove_prefix(1)) {
    if (rest.front() == '"') {
      is_quoted = !is_quoted;
    } else if (rest.front() == ';' && !is_quoted) {
      parameters.emplace_back();
    } else {
      parameters.back() += rest.front();
    }
  }
  return std::ranges::any_of(parameters, [](std::string_view parameter) {
    const size_t equals = parameter.find('=');
    return equals != std::string_view::npos &&
           EqualIgnoringCase(Trim(parameter.substr(0, equals)), "rel") &&
           std::ranges::contains(Split(Lower(parameter.substr(equals + 1)), ' '), "next");
  });
}

}  // namespace

std::string ResolveAgainst(const std::string& base, std::string_view link) {
  std::string text(link.substr(0, link.find('#')));
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  char* resolved = nullptr;
  if (curl_url_set(url.get(), CURLUPART_URL, base.c_str(), 0) != CURLUE_OK ||
      (!text.empty() && curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) ||
      curl_url_get(url.get(), CURLUPART_URL, &resolved, 0) != CURLUE_OK) {
    return text;
  }
  const std::unique_ptr<char, decltype(&curl_free)> owner(resolved, curl_free);
  return resolved;
}

std::string WithoutQuery(std::string_view url) {
  return std::string(url.substr(0, url.find_first_of("?#")));
}

std::string WithParameter(std::string_view url, std::string_view name, std::string_view value) {
  url = url.substr(0, url.find('#'));
  const std::string_view place = url.substr(0, url.find('?'));
  const std::string start = PercentEncoded(name) + "=";
  std::vector<std::string> pairs;
  if (place.size() < url.size()) pairs = Split(url.substr(place.size() + 1), '&');
  std::erase_if(pairs, [&](const std::string& pair) {
    return pair.empty() || pair.starts_with(start) || pair.starts_with(std::string(name) + "=");
  });
  pairs.push_back(start + PercentEncoded(value));
  return std::string(place) + "?" + Join(pairs, "&");
}

std::string NextLink(const Headers& headers) {
  for (const auto& [name, value] : headers) {
    if (!EqualIgnoringCase(name, "Link")) continue;
    for (std::string_view rest = value; rest.contains('<');) {
      rest.remove_prefix(rest.find('<') + 1);
      const std::string_view target = rest.substr(0, rest.find('>'));
      rest.remove_prefix(target.size());
      if (TakeIsNext(rest)) return std::string(target);
    }
  }
  return "";
}

}  // namespace varve::net
