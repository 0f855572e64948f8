#include "sync/webhooks.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>
#include <sodium.h>

#include "access/rights.h"
#include "access/secrets.h"
#include "base/calendar.h"
#include "catalog/feeds.h"
#include "catalog/records.h"
#include "connectors/connections.h"
#include "connectors/web.h"
#include "datasets/dataset.h"
#include "datasets/history/catch_up.h"
#include "jobs/job.h"

namespace varve::sync {
namespace {

using datasets::Session;

constexpr size_t kMostForADataset = 20;
constexpr int kSentInTurn = 20;
constexpr int64_t kAnswerSeconds = 10;
constexpr std::string_view kSecretStart = "whsec_";

struct Message {
  News news;
  std::string name;  // The same whenever it is sent again.
  Instant at;
  Json data;
};

const unsigned char* BytesOf(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string Signature(const std::string& secret, const std::string& content) {
  const std::string key = arrow::util::base64_decode(secret.substr(kSecretStart.size()));
  std::string digest(crypto_auth_hmacsha256_BYTES, '\0');
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, BytesOf(key), key.size());
  crypto_auth_hmacsha256_update(&state, BytesOf(content), content.size());
  crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(digest.data()));
  return "v1," + arrow::util::base64_encode(digest);
}

// A refusal's words may quote rows, so only its code is told.
std::optional<Message> NextFailure(catalog::Catalog& catalog, const catalog::Entry& entry,
                                   Told& told) {
  if (const auto feed = catalog::FindFeed(catalog, entry.id); feed && feed->error) {
    const std::string run =
        fmt::format("{}-{}-{}", feed->revision, feed->confirmed_at.value_or(Instant()).micros,
                    feed->error->code);
    if (std::exchange(told.failure, run) != run) {
      return Message{News::kFailure, run, feed->ran_at.value_or(Instant()),
                     Json::Object({{"operation", "feeds.sync"}, {"code", feed->error->code}})};
    }
  }
  const auto job = catalog::SelectOne<jobs::Job>(
      catalog,
      "WHERE state = 'failed' AND dataset = $1 AND operation = 'datasets.load' AND finished_at > "
      "$2 ORDER BY finished_at LIMIT 1",
      {entry.name.ToString(), told.failed_job_at.micros});
  if (!job) return std::nullopt;
  told.failed_job_at = *job->finished_at;
  return Message{
      News::kFailure, job->id, *job->finished_at,
      Json::Object({{"operation", job->operation}, {"job", job->id}, {"code", job->error->code}})};
}

// It moves `told` past the message that it gives.
std::optional<Message> NextMessage(const Session& session, const catalog::Entry& entry,
                                   Told& told) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const datasets::Standing standing = CatchUp(session.workspace, entry).record.standing;
  if (told.version < standing.version) {
    told.version = told.version.Next();
    const datasets::CommitRecord record =
        datasets::Decode(VersionCommits(catalog, entry.id, told.version, told.version).at(0))
            .record;
    Json data =
        record.changesets.empty() ? Json::Object() : ToJson(record.changesets.front().counts);
    data.Set("version", told.version.value);
    data.Set("total", record.standing.rows);
    return Message{News::kVersion, std::to_string(told.version.value), record.committed_at, data};
  }
  if (std::optional<Message> failure = NextFailure(catalog, entry, told)) return failure;
  const query::Reading reading = LatestReading(session, entry, standing);
  const bool is_late = reading.freshness == query::Freshness::kOutOfDate;
  if (std::exchange(told.is_out_of_date, is_late) || !is_late) return std::nullopt;
  return Message{
      News::kOutOfDate, std::to_string(reading.as_of->micros), session.workspace.clock(),
      Json::Object({{"version", standing.version.value}, {"as_of", reading.as_of->ToString()}})};
}

void Send(const Session& session, const catalog::Entry& entry, const Webhook& webhook,
          Message message) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const connectors::Connection connection =
      connectors::ConnectionById(catalog, webhook.connection_id);
  if (!access::ReadsWhole(connectors::AuthorWithId(catalog, connection.author_id), entry)) {
    throw Refusal("author_gone", "Whoever added it no longer reads the dataset.", "Add it again.");
  }
  connectors::Endpoint endpoint = Open(session.Connecting(), connection);
  const std::string secret = std::exchange(endpoint.secrets.token, "");
  message.data.Set("dataset", entry.name.ToString());
  const std::string body =
      Json::Object({{"type", fmt::format("dataset.{}", Spelling(message.news))},
                    {"timestamp", message.at.ToString()},
                    {"data", message.data}})
          .Dump();
  const std::string id = fmt::format("{}_{}_{}", webhook.id, Spelling(message.news), message.name);
  const std::string now = std::to_string(session.workspace.clock().micros / kMicrosPerSecond);
  RequireSuccess(
      endpoint,
      {.outgoing = {.method = "POST",
                    .url = endpoint.location.WebAddress(),
                    .headers = {{"Content-Type", "application/json"},
                                {"webhook-id", id},
                                {"webhook-timestamp", now},
                                {"webhook-signature",
                                 Signature(secret, fmt::format("{}.{}.{}", id, now, body))}},
                    .body = body,
                    .seconds = kAnswerSeconds},
       .attempts = 1});
}

void Deliver(const Session& session, const catalog::Entry& entry, Webhook& webhook) {
  for (int sent = 0; sent < kSentInTurn; ++sent) {
    Told told = webhook.told;
    const std::optional<Message> message = NextMessage(session, entry, told);
    if (told == webhook.told) return;
    if (message && std::ranges::contains(webhook.events, message->news)) {
      Send(session, entry, webhook, *message);
      webhook.delivered_at = session.workspace.clock();
    }
    webhook.told = std::move(told);
    webhook.failures = 0;
    webhook.error.clear();
    webhook.retry_at.reset();
    catalog::Update(session.workspace.catalog, webhook);
  }
}

}  // namespace

std::pair<Webhook, std::string> AddWebhook(const Session& session, const catalog::Entry& entry,
                                           const std::string& url, std::vector<News> events) {
  datasets::Workspace& workspace = session.workspace;
  const std::string secret =
      std::string(kSecretStart) + arrow::util::base64_encode(access::NewSecret());
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw Refusal("bad_location", "A webhook's address starts with http:// or https://.",
                  "Correct it.");
  }
  connectors::Connection connection =
      Describe(session.Connecting(), session.principal, url, {.token = secret});
  if (events.empty()) events = {News::kVersion, News::kFailure, News::kOutOfDate};
  Webhook webhook{.id = NewUuid(workspace.random),
                  .dataset_id = entry.id,
                  .events = std::move(events),
                  .created_at = workspace.clock(),
                  .told = {.version = CatchUp(workspace, entry).record.standing.version,
                           .failed_job_at = workspace.clock()}};
  workspace.catalog.Transact([&] {
    if (WebhooksOf(workspace.catalog, entry).size() >= kMostForADataset) {
      throw Refusal("too_many_webhooks",
                    fmt::format("A dataset has at most {} webhooks.", kMostForADataset),
                    "Remove one.");
    }
    Keep(workspace.catalog, connection, NewUuid(workspace.random), entry.id, webhook.created_at);
    webhook.connection_id = connection.id;
    catalog::Insert(workspace.catalog, webhook);
  });
  return {webhook, secret};
}

std::vector<Webhook> WebhooksOf(catalog::Catalog& catalog, const catalog::Entry& entry) {
  return catalog::Select<Webhook>(catalog, "WHERE dataset_id = $1 ORDER BY created_at", {entry.id});
}

void RemoveWebhook(catalog::Catalog& catalog, const catalog::Entry& entry, const std::string& id) {
  catalog.Transact([&] {
    const auto webhook =
        catalog::SelectOne<Webhook>(catalog, "WHERE id = $1 AND dataset_id = $2", {id, entry.id});
    if (!webhook)
      throw Refusal("not_found", fmt::format("{} has no such webhook.", entry.name),
                    "`varve webhooks list` shows their ids.");
    catalog.Run("DELETE FROM webhooks WHERE id = $1", {id});
    catalog.Run("DELETE FROM connections WHERE id = $1", {webhook->connection_id});
  });
}

void DeliverWebhooks(const Session& session) {
  datasets::Workspace& workspace = session.workspace;
  for (Webhook& webhook :
       catalog::Select<Webhook>(workspace.catalog, "WHERE retry_at IS NULL OR retry_at <= $1",
                                {workspace.clock().micros})) {
    const std::optional<catalog::Entry> entry =
        catalog::FindById(workspace.catalog, webhook.dataset_id);
    if (!entry || entry->state != catalog::State::kLive) continue;
    try {
      Deliver(session, *entry, webhook);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      if (error.code == "cancelled") return;
      const int64_t seconds =
          std::min<int64_t>(int64_t{1} << std::min<int64_t>(webhook.failures++, 20), 3'600);
      webhook.retry_at = {workspace.clock().micros + seconds * kMicrosPerSecond};
      webhook.error = error.message;
      catalog::Update(workspace.catalog, webhook);
    }
  }
}

}  // namespace varve::sync
