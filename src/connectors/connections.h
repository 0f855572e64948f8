// The connections that a workspace keeps. One has a name, or belongs to a single dataset or source.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "connectors/endpoint.h"
#include "connectors/setting.h"

namespace varve::connectors {

struct Connection {
  static constexpr std::string_view kTable = "connections";

  std::string id;
  std::optional<std::string> name;
  std::optional<std::string> holder_id;  // If it has no name: the named thing with which it ends.
  Protocol protocol = Protocol::kFolder;
  std::string url;
  std::string sealed_secrets;  // Empty if it has none.
  std::string description;
  std::string collection_id;  // Using it needs `connect` there.
  std::string author;
  std::string author_id;  // Whoever entered the address; empty for the folder's owner.
  Instant created_at;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.name, {"name"});
    field(self.holder_id, {"holder_id"});
    field(self.protocol, {"protocol"});
    field(self.url, {"url"});
    field(self.sealed_secrets, {"sealed_secrets"});
    field(self.description, {"description"});
    field(self.collection_id, {"collection_id"});
    field(self.author, {"author"});
    field(self.author_id, {"author_id"});
    field(self.created_at, {"created_at"});
  }
};

// The connection that `text` means to the asker. A word is the name of one, which they must be
// able to use. Anything with a slash or a colon is an address, and gives a new one with no id.
Connection Choose(const Setting& setting, const access::Principal& asker, const std::string& text,
                  Secrets secrets = {});

// A new one, for this address. It is not stored yet.
Connection Describe(const Setting& setting, const access::Principal& asker, const std::string& url,
                    Secrets secrets);

// Stores a new one, with this id, as belonging to the named thing. A stored one is left as it is.
void Keep(catalog::Catalog& catalog, Connection& connection, const std::string& new_id,
          const std::string& holder_id, Instant now);

Connection ConnectionById(catalog::Catalog& catalog, const std::string& id);

// Refuses with `not_found` one that they may not use, as if it did not exist.
Connection RequireUsable(catalog::Catalog& catalog, const access::Principal& asker,
                         const std::string& name);
bool MayUse(const access::Principal& asker, const Connection& connection);

// Unseals it, under today's allow-list and roots and its author's rights of today. Refuses with
// `path_not_allowed` a file or folder outside the roots.
Endpoint Open(const Setting& setting, const Connection& connection);

// With today's rights; for no id, the folder's owner. Refuses with `author_gone`.
access::Principal AuthorWithId(catalog::Catalog& catalog, const std::string& user_id);

// Where this person's own addresses may lead.
net::Reach ReachOf(catalog::Catalog& catalog, const access::Principal& principal);

// For S3: s3://BUCKET/PREFIX/, to compare with where a workspace lies.
std::string BucketRoot(const Location& location);

}  // namespace varve::connectors
