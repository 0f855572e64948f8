// Telling other servers of a dataset's versions and troubles.
#include "sync/webhooks.h"

#include "connectors/connections.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct Shown {
  sync::Webhook stored;
  std::string url;
  std::string secret;

  static Shown Of(const Context& context, const sync::Webhook& webhook, std::string secret = "") {
    return {webhook, connectors::ConnectionById(context.catalog(), webhook.connection_id).url,
            std::move(secret)};
  }

  void Fields(this auto& self, auto&& field) {
    field(self.stored.id, {"id", "Its id."});
    field(self.url, {"url", "Where it posts."});
    field(self.stored.events, {"events", "What it tells of."});
    field(self.secret, {"secret", "What it signs with. It is shown only now.", kSparse});
    field(self.stored.delivered_at, {"delivered_at", "When it last got a 2xx."});
    field(self.stored.error, {"failure", "Why it last did not.", kSparse});
    field(self.stored.retry_at, {"retry_at", "When it tries again."});
  }
};

struct AddRequest {
  NameRequest dataset;
  std::string url;
  std::vector<sync::News> events;

  void Fields(this auto& self, auto&& field) {
    self.dataset.Fields(field);
    field(self.url, {"url", "Where to post.", kPositional | kNeeded | kPrivate});
    field(self.events, {"events", "What to tell of; by default everything.", kCommas});
  }
};

Shown Add(const Context& context, const AddRequest& request) {
  auto [webhook, secret] = AddWebhook(context.session, EntryNamed(context, request.dataset.name),
                                      request.url, request.events);
  return Shown::Of(context, webhook, std::move(secret));
}

struct Listing {
  std::vector<Shown> webhooks;

  void Fields(this auto& self, auto&& field) {
    field(self.webhooks, {"webhooks", "Oldest first."});
  }
};

Listing List(const Context& context, const NameRequest& request) {
  Listing listing;
  for (const sync::Webhook& webhook :
       sync::WebhooksOf(context.catalog(), EntryNamed(context, request.name))) {
    listing.webhooks.push_back(Shown::Of(context, webhook));
  }
  return listing;
}

struct RemoveRequest {
  NameRequest dataset;
  IdRequest webhook;

  void Fields(this auto& self, auto&& field) {
    self.dataset.Fields(field);
    self.webhook.Fields(field);
  }
};

Removed Remove(const Context& context, const RemoveRequest& request) {
  sync::RemoveWebhook(context.catalog(), EntryNamed(context, request.dataset.name),
                      request.webhook.id);
  return {request.webhook.id};
}

}  // namespace

std::vector<Operation> WebhookOperations() {
  constexpr Needs kMaintainer = {Target::kDataset, Permission::kMaintain};
  return {
      Define({"webhooks.add", "webhooks add", "POST /datasets/{name}/webhooks",
              "Have a server post a dataset's versions and troubles to an address.", kMaintainer,
              kCreates | kForPeople},
             Add),
      Define({"webhooks.list", "webhooks list", "GET /datasets/{name}/webhooks",
              "List a dataset's webhooks.", kMaintainer, kForPeople},
             List),
      Define({"webhooks.remove", "webhooks remove", "DELETE /datasets/{name}/webhooks/{id}",
              "Remove a webhook.", kMaintainer, kForPeople},
             Remove),
  };
}

}  // namespace varve::operations
