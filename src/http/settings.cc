#include "http/settings.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/binding.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/field_text.h"
#include "http/web_app.h"
#include "net/address.h"
#include "net/networks.h"
#include "storage/open_storage.h"

namespace varve::http {
namespace {

namespace fs = std::filesystem;

struct Range {
  std::string_view setting;
  int64_t least = 1;
  int64_t most = 1'000'000;
};

// A number that is not listed has the default range.
constexpr auto kRanges = std::to_array<Range>({
    {"port", 0, 65'535},
    {"shutdown_seconds", 0},
    {"quota_mb", 0, 1'000'000'000'000},
    {"cache_mb", 0},
    {"job_workers", 1, 256},
    {"query_workers", 1, 256},
    {"query_queue", 0},
    {"query_memory_mb", 256, 100'000'000},
    {"export_days", 1, 36'500},
});

Error BadSetting(std::string message, std::string hint) {
  return Refusal("bad_setting", std::move(message), std::move(hint));
}

void Require(bool holds, std::string_view setting, std::string_view wanted) {
  if (holds) return;
  throw BadSetting(fmt::format("The setting {} must be {}.", setting, wanted),
                   "Change it in varve.toml, in the environment or in the flags.");
}

// What no setting takes becomes an object, which the binding refuses.
Json JsonOf(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return number->get();
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (!node.is_array()) return Json::Object();
  Json list = Json::Array();
  for (const toml::node& item : *node.as_array()) list.Append(JsonOf(item));
  return list;
}

toml::table ReadTable(const fs::path& file) {
  const std::string text = File::Open(file).ReadAll(limits::kMiB + 1);
  Require(text.size() <= limits::kMiB, "file", "under 1 MiB");
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw BadSetting(
        fmt::format("Line {} of {} is not TOML.", error.source().begin.line, file.string()),
        "Write each setting as `name = value`, with text in quotes.");
  }
}

Json FromFile(const fs::path& file, const Shape& shape) {
  Json values = Json::Object();
  for (const auto& [key, node] : ReadTable(file)) {
    const Shape* part = FindField(shape, key.str());
    Json value = JsonOf(node);
    if (part != nullptr && part->field.placeholder == "FILE" && node.is_string() &&
        !value.text().empty()) {
      value = (file.parent_path() / value.text()).string();
    }
    // The binding's own refusal would show the value.
    Require(part == nullptr || !Has(*part, kPrivate) || node.is_string(), key.str(), "in quotes");
    values.Set(key.str(), std::move(value));
  }
  try {
    FromJson<Settings>(values, file.string());
  } catch (const Error& error) {
    throw BadSetting(error.message, error.hint);
  }
  return values;
}

void AddVariables(const Shape& shape, Json& values) {
  for (const Shape& part : shape.parts) {
    std::string name = "VARVE_";
    for (const char c : part.field.name) name += c == '_' ? c : static_cast<char>(c - 'a' + 'A');
    const char* text = std::getenv(name.c_str());
    if (text == nullptr || *text == '\0') continue;
    values.Set(part.field.name, ValueOfTexts(part, std::vector<std::string>{text}, name));
  }
}

void CheckRanges(const Json& values) {
  for (const auto& [name, value] : values.members()) {
    if (value.kind() != Json::Kind::kNumber) continue;
    const auto* const listed = std::ranges::find(kRanges, name, &Range::setting);
    const Range range = listed == kRanges.end() ? Range() : *listed;
    Require(value.AsInt() >= range.least && value.AsInt() <= range.most, name,
            fmt::format("from {} to {}", Grouped(range.least), Grouped(range.most)));
  }
}

bool IsHost(const std::string& name) {
  const std::optional<net::Url> url = net::Url::Parse("http://" + name);
  return net::IsAddress(name) || (url && url->host == Lower(name));
}

void Check(const Settings& settings) {
  const ListenerSettings& listener = settings.listener;
  Require(IsHost(listener.host), "host", "an address or a name, with no port");
  Require(listener.tls_certificate.empty() == listener.tls_key.empty(), "tls_key",
          "given together with tls_certificate");
  Require(std::ranges::all_of(settings.allowed_hosts, IsHost), "allowed_hosts",
          "a list of names, with no scheme or port");
  Require(std::ranges::all_of(settings.trusted_proxies, net::IsNetwork), "trusted_proxies",
          "a list of addresses, or of networks such as 10.0.0.0/8");
  const std::optional<net::Url> url = net::Url::Parse(settings.workspace.public_url);
  Require(settings.workspace.public_url.empty() || (url && url->rest.empty()), "public_url",
          "an address such as https://data.example.org, with no path");
  Require(settings.map_tiles.empty() || TileSource(settings.map_tiles), "map_tiles",
          "an address such as https://tiles.example.org/{z}/{x}/{y}.png");
  Require(settings.workspace.model_url.empty() || net::Url::Parse(settings.workspace.model_url),
          "model_url", "an address such as http://localhost:8080/v1");
  Require(settings.workspace.storage.empty() || storage::IsInBucket(settings.workspace.storage),
          "storage", "an address such as s3://BUCKET/PREFIX");
  const OidcSettings& oidc = settings.oidc;
  Require(oidc.issuer.empty() == oidc.client_id.empty(), "oidc_client_id",
          "given together with oidc_issuer");
  Require(oidc.issuer.empty() || net::IsPrivateChannel(oidc.issuer), "oidc_issuer",
          "an https address");
}

bool MayNamePlaces(const fs::path& file) {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (std::ranges::any_of(std::array{"VARVE_STORAGE", "VARVE_CATALOG", "VARVE_TRINO_URL"}, is_set))
    return true;
  const std::string text = fs::is_regular_file(file) ? File::Open(file).ReadAll(limits::kMiB) : "";
  return std::ranges::any_of(std::array{"storage", "catalog", "trino", "s3://", "postgres"},
                             [&](const char* word) { return text.contains(word); });
}

}  // namespace

Settings ReadSettings(const fs::path& workspace, const std::optional<fs::path>& file,
                      const Json& flags) {
  const Shape shape = ShapeOf<Settings>();
  const fs::path path = file.value_or(workspace / "varve.toml");
  const bool present = fs::exists(path) && !fs::is_directory(path);
  if (file && !present) {
    throw Refusal("file_not_found", fmt::format("There is no file called {}.", path.string()),
                  "Check the path.");
  }
  Json values = present ? FromFile(path, shape) : Json::Object();
  AddVariables(shape, values);
  for (const auto& [name, value] : flags.members()) values.Set(name, value);
  CheckRanges(values);
  auto settings = FromJson<Settings>(values, "The server");
  Check(settings);
  std::string& public_url = settings.workspace.public_url;
  if (!public_url.empty()) public_url = net::Url::Parse(public_url)->Origin();
  return settings;
}

operations::Settings ReadPlaces(const fs::path& workspace) {
  if (!MayNamePlaces(workspace / "varve.toml")) return {};
  const operations::Settings all = ReadSettings(workspace, std::nullopt, {}).workspace;
  return {.storage = all.storage,
          .catalog = all.catalog,
          .lease_seconds = all.lease_seconds,
          .trino_url = all.trino_url,
          .trino_catalog = all.trino_catalog,
          .trino_password = all.trino_password};
}

}  // namespace varve::http
