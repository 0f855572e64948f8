#include "connectors/connections.h"

#include <fmt/format.h>

#include <filesystem>

#include "access/rights.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "catalog/records.h"
#include "connectors/sealing.h"

namespace varve::connectors {
namespace {

namespace fs = std::filesystem;

bool IsOnThisMachine(Protocol protocol) {
  return protocol == Protocol::kFolder || protocol == Protocol::kSqlite;
}

fs::path Resolved(const fs::path& path) {
  std::error_code why;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), why);
  if (why) {
    throw Refusal("bad_location",
                  fmt::format("{} cannot be read: {}.", Shorten(path.string()), why.message()),
                  "Check the path and its permissions.");
  }
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

bool Holds(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string AllowedPath(const Setting& setting, const std::string& path, bool is_operators) {
  const fs::path resolved = Resolved(path);
  if (is_operators) return resolved;
  const fs::path workspace = Resolved(setting.folder);
  const bool is_in_a_root = std::ranges::any_of(
      setting.roots, [&](const std::string& root) { return Holds(Resolved(root), resolved); });
  if (is_in_a_root && !Holds(workspace, resolved) && !Holds(resolved, workspace)) return resolved;
  throw Refusal(
      "path_not_allowed",
      fmt::format("{} is outside the folders that this server may read.", Shorten(path)),
      "The operator lists those in the setting source_roots. The workspace is never one.");
}

// The endpoint is not compared, since one store has many addresses.
void CheckOutsideStorage(const Setting& setting, const Location& place) {
  const std::string own = setting.storage.Locate("") + "/";
  const std::string root = BucketRoot(place);
  if (!root.starts_with(own) && !own.starts_with(root)) return;
  throw Refusal("path_not_allowed", "That part of the bucket holds the workspace, or lies in it.",
                "Give a prefix beside the workspace's.");
}

Endpoint EndpointFor(const Setting& setting, const access::Principal& author, Location location,
                     Secrets secrets) {
  Endpoint endpoint{std::move(location), std::move(secrets), ReachOf(setting.catalog, author)};
  endpoint.is_operators = author.Is(access::Means::kFolder);
  if (setting.abandoned) endpoint.abandoned = setting.abandoned;
  Location& place = endpoint.location;
  if ((IsOnThisMachine(place.protocol) || place.protocol == Protocol::kOdbc) && !IsAdmin(author)) {
    throw Refusal("forbidden",
                  "A file, folder or ODBC source of the server's machine is for admins.",
                  "Ask an admin to make a connection to it.");
  }
  if (IsOnThisMachine(place.protocol))
    place.path = AllowedPath(setting, place.path, endpoint.is_operators);
  if (place.protocol == Protocol::kS3 && !endpoint.is_operators)
    CheckOutsideStorage(setting, place);
  if (const auto file = place.options.find("ca_file"); file != place.options.end()) {
    file->second = AllowedPath(setting, file->second, endpoint.is_operators);
  }
  return endpoint;
}

}  // namespace

std::string BucketRoot(const Location& location) {
  const std::string root = fmt::format("s3://{}/{}", location.server().host, location.path);
  return root.ends_with('/') ? root : root + "/";
}

Connection Choose(const Setting& setting, const access::Principal& asker, const std::string& text,
                  Secrets secrets) {
  if (text.find_first_of("/:") != std::string::npos || text.starts_with('.')) {
    return Describe(setting, asker, text, std::move(secrets));
  }
  if (secrets != Secrets()) {
    throw UsageError("A named connection has secrets of its own.",
                     "Leave out --secrets, or give an address.");
  }
  return RequireUsable(setting.catalog, asker, text);
}

Connection Describe(const Setting& setting, const access::Principal& asker, const std::string& url,
                    Secrets secrets) {
  Location location = Location::Parse(url, secrets);
  const Location checked = EndpointFor(setting, asker, location, {}).location;
  if (IsOnThisMachine(location.protocol)) {
    location.url = (location.protocol == Protocol::kSqlite ? "sqlite://" : "") + checked.path;
  }
  return {.protocol = location.protocol,
          .url = location.url,
          .sealed_secrets = Seal(setting.storage, secrets),
          .author = asker.name,
          .author_id = asker.identity.user_id};
}

void Keep(catalog::Catalog& catalog, Connection& connection, const std::string& new_id,
          const std::string& holder_id, Instant now) {
  if (!connection.id.empty()) return;
  connection.id = new_id;
  connection.holder_id = holder_id;
  connection.created_at = now;
  catalog::Insert(catalog, connection);
}

Connection ConnectionById(catalog::Catalog& catalog, const std::string& id) {
  if (auto found = catalog::SelectOne<Connection>(catalog, "WHERE id = $1", {id}))
    return std::move(*found);
  throw Refusal("not_found", "Its connection has been removed.", "Give it another.");
}

bool MayUse(const access::Principal& asker, const Connection& connection) {
  return access::HeldIn(asker, connection.collection_id).Has(access::Permission::kConnect);
}

Connection RequireUsable(catalog::Catalog& catalog, const access::Principal& asker,
                         const std::string& name) {
  std::vector<std::string> usable;
  for (Connection& connection : catalog::Select<Connection>(catalog, "WHERE name IS NOT NULL")) {
    if (!MayUse(asker, connection)) continue;
    if (connection.name == Lower(name)) return std::move(connection);
    usable.push_back(*connection.name);
  }
  throw Refusal("not_found",
                fmt::format("There is no connection called {} that you may use.", Shorten(name)),
                Suggestion(name, usable) +
                    "Using one needs the permission `connect`. An address starts with its scheme, "
                    "and a folder with / or ./.");
}

Endpoint Open(const Setting& setting, const Connection& connection) {
  Secrets secrets = Unseal(setting.storage, connection.sealed_secrets);
  Location location = Location::Parse(connection.url, secrets);
  return EndpointFor(setting, AuthorWithId(setting.catalog, connection.author_id),
                     std::move(location), std::move(secrets));
}

access::Principal AuthorWithId(catalog::Catalog& catalog, const std::string& user_id) {
  if (user_id.empty()) return access::FolderOwner();
  try {
    return access::PrincipalOf(catalog, {access::Means::kPersonal, user_id});
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    throw Refusal("author_gone", "Whoever set this up has been disabled.",
                  "Set it again as someone else.");
  }
}

net::Reach ReachOf(catalog::Catalog& catalog, const access::Principal& principal) {
  net::Reach reach{.is_admins = IsAdmin(principal)};
  if (const std::string list = FindFact(catalog, catalog::Fact::kOutbound).value_or("");
      !list.empty()) {
    reach.allowed = Split(list, ',');
  }
  return reach;
}

}  // namespace varve::connectors
