// Named connections, and the addresses that any connection may lead to.
#include "connectors/connections.h"

#include <fmt/format.h>

#include "access/collections.h"
#include "access/users.h"
#include "base/label.h"
#include "base/range.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "connectors/probe.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using Stored = connectors::Connection;

constexpr int64_t kMostRules = 1'000;
constexpr FieldInfo kName = {"name", "The connection.", kPositional | kNeeded};
constexpr FieldInfo kDescription = {"description", "What it is for.", 0, "TEXT"};

struct Shown {
  std::string name;
  connectors::Protocol protocol = connectors::Protocol::kFolder;
  std::string address;
  bool has_secrets = false;
  std::string description;
  std::string collection;
  std::string author;
  Instant created_at;

  static Shown Of(const Context& context, const Stored& stored) {
    return {*stored.name,
            stored.protocol,
            stored.url,
            !stored.sealed_secrets.empty(),
            stored.description,
            access::Tree(context.catalog(), context.asker()).PathOf(stored.collection_id),
            stored.author,
            stored.created_at};
  }

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name."});
    field(self.protocol, {"protocol", "What it leads to."});
    field(self.address, {"address", "Where, without any secret."});
    field(self.has_secrets, {"has_secrets", "Whether secrets are stored for it."});
    field(self.description, kDescription);
    field(self.collection,
          {"collection", "Using it needs `connect` here; if absent, on the workspace.", kSparse});
    field(self.author, {"author", "Who entered its address."});
    field(self.created_at, {"created_at", "When it was added."});
  }
};

struct AddRequest {
  std::string name;
  std::string address;
  connectors::Secrets secrets;
  std::string description;
  std::string collection;

  void Fields(this auto& self, auto&& field) {
    field(self.name, kName);
    field(self.address,
          {"address", "A URL, or a folder's path.", kPositional | kNeeded | kPrivate});
    field(self.secrets, connectors::kSecretsField);
    field(self.description, kDescription);
    field(self.collection, {"collection", "Let those who hold `connect` here use it.", 0, "PATH"});
  }
};

Shown Add(const Context& context, const AddRequest& request) {
  CheckDescription("A description", request.description);
  Stored stored =
      Describe(context.session.Connecting(), context.asker(), request.address, request.secrets);
  stored.id = context.NewId();
  stored.name = DatasetName::Parse(request.name).ToString();
  stored.description = request.description;
  stored.collection_id =
      access::Tree(context.catalog(), context.asker()).Require(request.collection).id;
  stored.created_at = context.Now();
  context.catalog().Transact([&] {
    if (catalog::SelectOne<Stored>(context.catalog(), "WHERE name = $1", {*stored.name})) {
      throw Refusal("name_taken",
                    fmt::format("There is already a connection called {}.", *stored.name),
                    "Choose another name, or use `varve connections change`.");
    }
    catalog::Insert(context.catalog(), stored);
  });
  return Shown::Of(context, stored);
}

struct Listing {
  std::vector<Shown> connections;

  void Fields(this auto& self, auto&& field) {
    field(self.connections, {"connections", "Those that the asker may use, by name."});
  }
};

Listing List(const Context& context, const Nothing&) {
  Listing listing;
  for (const Stored& stored :
       catalog::Select<Stored>(context.catalog(), "WHERE name IS NOT NULL ORDER BY name")) {
    if (MayUse(context.asker(), stored)) listing.connections.push_back(Shown::Of(context, stored));
  }
  return listing;
}

Stored RequireOwn(const Context& context, const std::string& name) {
  Stored stored = connectors::RequireUsable(context.catalog(), context.asker(), name);
  if (IsAdmin(context.asker()) || stored.author_id == context.asker().identity.user_id)
    return stored;
  throw Refusal(
      "forbidden",
      fmt::format("Only {}, who added it, or an admin can change {}.", stored.author, name),
      "Ask them.");
}

struct ChangeRequest {
  std::string name;
  std::optional<std::string> address;
  std::optional<connectors::Secrets> secrets;
  std::optional<std::string> description;

  void Fields(this auto& self, auto&& field) {
    field(self.name, kName);
    field(self.address,
          {"address", "A new address. The old secrets never go there.", kPrivate, "URL"});
    field(self.secrets, connectors::kSecretsField);
    field(self.description, kDescription);
  }
};

Shown Change(const Context& context, const ChangeRequest& request) {
  Stored stored = RequireOwn(context, request.name);
  if (request.secrets || request.address.value_or(stored.url) != stored.url) {
    const Stored entered = Describe(context.session.Connecting(), context.asker(),
                                    request.address.value_or(stored.url),
                                    request.secrets.value_or(connectors::Secrets()));
    if (entered.protocol != stored.protocol) {
      throw Refusal("wrong_kind",
                    fmt::format("{} leads to {}, and that never changes.", request.name,
                                Spelling(stored.protocol)),
                    "Add another connection.");
    }
    stored.url = entered.url;
    stored.sealed_secrets = entered.sealed_secrets;
    stored.author = entered.author;
    stored.author_id = entered.author_id;
  }
  stored.description = request.description.value_or(stored.description);
  CheckDescription("A description", stored.description);
  context.catalog().Transact([&] {
    catalog::Update(context.catalog(), stored);
    context.catalog().Run("UPDATE feeds SET revision = revision + 1 WHERE connection_id = $1",
                          {stored.id});
  });
  return Shown::Of(context, stored);
}

struct RemoveRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) { field(self.name, kName); }
};

Removed Remove(const Context& context, const RemoveRequest& request) {
  context.catalog().Transact([&] {
    const std::string id = RequireOwn(context, request.name).id;
    if (!context.catalog()
             .Run("SELECT 1 FROM feeds WHERE connection_id = $1 UNION SELECT 1 FROM sources WHERE "
                  "connection_id = $1",
                  {id})
             .empty()) {
      throw Refusal("in_use", fmt::format("A feed or a source still uses {}.", request.name),
                    "Give that another connection, or remove it. One in the trash counts too.");
    }
    context.catalog().Run("DELETE FROM connections WHERE id = $1", {id});
  });
  return {request.name};
}

struct TestRequest {
  std::string source;
  connectors::Secrets secrets;

  void Fields(this auto& self, auto&& field) {
    field(self.source,
          {"source", "A connection's name, or an address.", kPositional | kNeeded | kPrivate});
    field(self.secrets, connectors::kSecretsField);
  }
};

connectors::Probed Test(const Context& context, const TestRequest& request) {
  if (!std::ranges::any_of(context.asker().granted, [](const auto& held) {
        return held.second.Has(Permission::kConnect);
      })) {
    RequireSomewhere(context.asker(), Permission::kWrite);
  }
  const connectors::Setting setting = context.session.Connecting();
  return Probe(Open(setting, Choose(setting, context.asker(), request.source, request.secrets)));
}

struct Outbound {
  std::vector<std::string> allowed;

  void Fields(this auto& self, auto&& field) {
    field(self.allowed, {"allowed",
                         "Addresses, networks, host names and *.domains. With none, all public "
                         "addresses, and private ones for admins.",
                         kPositional});
  }
};

Outbound ShowOutbound(const Context& context, const Nothing&) {
  return {connectors::ReachOf(context.catalog(), context.asker()).allowed};
}

Outbound SetOutbound(const Context& context, const Outbound& request) {
  CheckRange("The number of addresses", std::ssize(request.allowed), 0, kMostRules);
  for (const std::string& rule : request.allowed) {
    if (net::IsReachRule(rule)) continue;
    throw Refusal(
        "bad_field", fmt::format("\"{}\" is no address, network or host name.", Shorten(rule)),
        "Write it as 10.1.0.0/16, db.example.org or *.example.org, with no scheme or port.");
  }
  context.catalog().Transact([&] {
    SetFact(context.catalog(), catalog::Fact::kOutbound, Join(request.allowed, ","));
    // A stream that is open was let through by the old list.
    context.catalog().Run("UPDATE feeds SET revision = revision + 1");
  });
  return request;
}

}  // namespace

std::vector<Operation> ConnectionOperations() {
  constexpr Needs kAdmin = {Target::kWorkspace, Permission::kAdminister};
  return {
      Define({"connections.add",
              "connections add",
              "POST /connections",
              "Keep a source's address and secrets under a name.",
              {Target::kPlace, Permission::kConnect},
              kCreates | kForPeople},
             Add),
      Define({"connections.list",
              "connections list",
              "GET /connections",
              "List the connections that you may use.",
              {Target::kSelf}},
             List),
      Define({"connections.change",
              "connections change",
              "PATCH /connections/{name}",
              "Change a connection's address, secrets or description.",
              {Target::kSelf, Permission::kConnect},
              kForPeople},
             Change),
      Define({"connections.remove",
              "connections remove",
              "DELETE /connections/{name}",
              "Remove a connection that nothing uses.",
              {Target::kSelf, Permission::kConnect},
              kForPeople},
             Remove),
      Define({"connections.test",
              "connections test",
              "POST /connection-tests",
              "Try a connection or an address, and list what is there.",
              {Target::kSelf},
              kForPeople},
             Test),
      Define({"outbound.show", "outbound show", "GET /outbound",
              "Show which addresses varve may contact.", kAdmin},
             ShowOutbound),
      Define({"outbound.set", "outbound set", "PUT /outbound",
              "Say which addresses varve may contact.", kAdmin, kForPeople},
             SetOutbound),
  };
}

}  // namespace varve::operations
