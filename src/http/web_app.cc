#include "http/web_app.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "access/secrets.h"
#include "base/text.h"
#include "http/web_bundle.h"

namespace varve::http {
namespace {

constexpr auto kMediaTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
});

// The component kit and the editor write style tags, which carry the nonce. No script does.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data:{}; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

std::string MediaType(std::string_view path) {
  for (const auto& [extension, type] : kMediaTypes) {
    if (path.ends_with(extension)) return std::string(type);
  }
  return "application/octet-stream";
}

std::string Replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  for (size_t at = text.find(old_part); at != std::string::npos;
       at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  return line;
}

std::map<std::string, std::string_view> Unpacked(std::string_view bundle) {
  std::map<std::string, std::string_view> files;
  while (!bundle.empty()) {
    const std::string path(TakeLine(bundle));
    const size_t size = ParseInt(TakeLine(bundle)).value();
    files[path] = bundle.substr(0, size);
    bundle.remove_prefix(size);
  }
  return files;
}

}  // namespace

std::optional<std::string> TileSource(std::string_view map_tiles) {
  const auto has = [&](std::string_view part) { return map_tiles.contains(part); };
  if (!has("{z}") || !has("{x}") || !has("y}")) return std::nullopt;
  const std::optional<net::Url> url =
      net::Url::Parse(Replaced(std::string(map_tiles), "://{s}.", "://s."));
  if (!url) return std::nullopt;
  return has("://{s}.") ? Replaced(url->Origin(), "://s.", "://*.") : url->Origin();
}

WebApp::WebApp(std::string_view map_tiles) : files_(Unpacked(WebBundle())) {
  const std::string attribute =
      Replaced(Replaced(std::string(map_tiles), "&", "&amp;"), "\"", "&quot;");
  page_ = Replaced(std::string(files_.at("index.html")), "{{map_tiles}}", attribute);
  if (!map_tiles.empty()) tile_source_ = " " + TileSource(map_tiles).value();
}

void WebApp::Serve(Visit& visit) const {
  const std::vector<std::string>& segments = visit.target.segments;
  const std::string folder = segments.empty() ? "" : segments.front();
  if (visit.method() != "GET" || folder == "api" || folder == "auth") Visit::RefuseAddress();
  const bool is_asset = folder == "assets";
  visit.route = is_asset ? "/assets" : "/";
  visit.exchange.Answer(is_asset ? Asset(Join(segments, "/"), visit.request()) : Page());
}

Response WebApp::Page() const {
  const std::string nonce = access::NewSecret();
  return {.headers = {{"Content-Type", "text/html; charset=utf-8"},
                      {"Content-Security-Policy", fmt::format(kPolicy, nonce, tile_source_)},
                      {"Referrer-Policy", "no-referrer"},
                      {"Cross-Origin-Opener-Policy", "same-origin"}},
          .body = Replaced(page_, "{{nonce}}", nonce)};
}

// An asset's name holds a hash of its content, so a browser may keep it for good.
Response WebApp::Asset(const std::string& path, const Request& request) const {
  if (!files_.contains(path)) Visit::RefuseAddress();
  const bool gzip =
      request.Header("Accept-Encoding").contains("gzip") && files_.contains(path + ".gz");
  Response response{.headers = {{"Content-Type", MediaType(path)},
                                {"Cache-Control", "public, max-age=31536000, immutable"},
                                {"Vary", "Accept-Encoding"}},
                    .body = std::string(files_.at(gzip ? path + ".gz" : path))};
  if (gzip) response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

}  // namespace varve::http
