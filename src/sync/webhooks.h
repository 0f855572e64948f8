// Tells another server what has become of a dataset, signed as Standard Webhooks describes.
//
// Nothing is queued: a webhook remembers what it has told, and the rest follows from how the
// dataset stands. So no crash and no other process can make it miss a version.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/versions.h"
#include "datasets/workspace.h"

namespace varve::sync {

enum class News { kVersion, kFailure, kOutOfDate };
constexpr auto Spellings(News) { return Spelled("version", "failure", "out_of_date"); }

struct Told {
  Version version;
  std::string failure;  // Names the last run of failures of its feed.
  Instant failed_job_at;
  bool is_out_of_date = false;

  bool operator==(const Told&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version"});
    field(self.failure, {"failure"});
    field(self.failed_job_at, {"failed_job_at"});
    field(self.is_out_of_date, {"is_out_of_date"});
  }
};

struct Webhook {
  static constexpr std::string_view kTable = "webhooks";

  std::string id;
  std::string dataset_id;
  std::string connection_id;  // Its token is the secret that signs.
  std::vector<News> events;
  Instant created_at;
  Told told;
  std::optional<Instant> delivered_at;
  std::optional<Instant> retry_at;
  int64_t failures = 0;
  std::string error;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.dataset_id, {"dataset_id"});
    field(self.connection_id, {"connection_id"});
    field(self.events, {"events"});
    field(self.created_at, {"created_at"});
    field(self.told, {"told"});
    field(self.delivered_at, {"delivered_at"});
    field(self.retry_at, {"retry_at"});
    field(self.failures, {"failures"});
    field(self.error, {"error"});
  }
};

// It tells of what happens from now on. Gives it with its secret.
std::pair<Webhook, std::string> AddWebhook(const datasets::Session& session,
                                           const catalog::Entry& entry, const std::string& url,
                                           std::vector<News> events);

// Oldest first.
std::vector<Webhook> WebhooksOf(catalog::Catalog& catalog, const catalog::Entry& entry);

// Refuses with `not_found`.
void RemoveWebhook(catalog::Catalog& catalog, const catalog::Entry& entry, const std::string& id);

// Sends some of what each has to tell. One that fails waits longer each time.
void DeliverWebhooks(const datasets::Session& session);

}  // namespace varve::sync
