#include "sync/feeds.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "catalog/records.h"
#include "connectors/connections.h"
#include "datasets/structure/proposals.h"
#include "net/address.h"
#include "net/links.h"
#include "sync/dead_letters.h"
#include "sync/syncing.h"

namespace varve::sync {
namespace {

using catalog::Feed;
using connectors::Connection;
using datasets::Session;

// Whoever changes what a feed reads must be able to use its connection for that.
Connection ConnectionFor(const Session& session, const FeedRequest& request,
                         const std::optional<Feed>& stored) {
  const access::Principal& asker = session.principal;
  if (!request.from.empty())
    return Choose(session.Connecting(), asker, request.from, request.secrets);
  if (!stored)
    throw UsageError("A new feed needs its source.",
                     "Give --from a connection's name, or an address.");
  Connection connection =
      connectors::ConnectionById(session.workspace.catalog, stored->connection_id);
  if (connection.name)
    return Choose(session.Connecting(), asker, *connection.name, request.secrets);
  if (request.secrets != connectors::Secrets())
    return Describe(session.Connecting(), asker, connection.url, request.secrets);
  if (IsAdmin(asker) || connection.author_id == asker.identity.user_id) return connection;
  throw Refusal("forbidden",
                fmt::format("{} entered this feed's address and secrets, so only they or an admin "
                            "can change what it reads.",
                            connection.author),
                "Ask them, or give it a source of your own with --from.");
}

void CheckUrls(const Spec& spec) {
  for (const std::string& url : spec.urls) {
    connectors::Secrets found;
    connectors::TakeSecretParameters(url, found);
    if ((!net::WithoutQuery(url).contains("://") || net::Url::Parse(url)) &&
        found.parameters.empty())
      continue;
    throw Refusal("bad_location",
                  "A --url is not an http or https address, or has a user or a key in it.",
                  "Those belong to the connection: in its address, or in --secrets.");
  }
}

// Whether a position in what the one read says nothing of the other.
bool ReadsOtherRows(const Spec& before, const Spec& after) {
  return before.table != after.table || before.query != after.query ||
         before.watermark != after.watermark || before.capture != after.capture;
}

// Brokers come and go, and neither a user nor an option says which rows are meant.
bool IsSameSource(const Connection& before, const Connection& after) {
  if (before.protocol != after.protocol || after.protocol == connectors::Protocol::kKafka)
    return before.protocol == after.protocol;
  const auto place = [](const Connection& connection) {
    connectors::Secrets none;
    const auto location = connectors::Location::Parse(connection.url, none);
    return net::WithoutQuery(location.servers.empty() ? location.path : location.WebAddress());
  };
  return place(before) == place(after);
}

void DropOwnConnection(catalog::Catalog& catalog, const Feed& feed) {
  catalog.Run("DELETE FROM connections WHERE id = $1 AND name IS NULL", {feed.connection_id});
}

void Restart(const Session& session, Feed& feed) {
  ++feed.revision;
  feed.failures = 0;
  feed.error.reset();
  feed.next_run_at = NextScheduled(SpecFromJson(feed.spec), session.workspace.clock());
}

void Store(const Session& session, const catalog::Entry& entry, Connection connection,
           const Spec& spec) {
  datasets::Workspace& workspace = session.workspace;
  const std::optional<Feed> stored = catalog::FindFeed(workspace.catalog, entry.id);
  Feed feed = stored.value_or(Feed{.id = entry.id});
  if (!stored || ReadsOtherRows(SpecFromJson(feed.spec), spec) ||
      !IsSameSource(connectors::ConnectionById(workspace.catalog, feed.connection_id),
                    connection)) {
    feed.epoch = NewUuid(workspace.random);
  }
  if (stored && connection.id != feed.connection_id) DropOwnConnection(workspace.catalog, feed);
  Keep(workspace.catalog, connection, NewUuid(workspace.random), entry.id, workspace.clock());
  feed.connection_id = connection.id;
  feed.spec = SpecToJson(spec);
  feed.author = session.principal.name;
  feed.author_id = session.principal.identity.user_id;
  feed.live = spec.live;
  feed.mirrors = spec.capture;
  feed.ran_at.reset();
  Restart(session, feed);
  stored ? catalog::Update(workspace.catalog, feed) : catalog::Insert(workspace.catalog, feed);
}

FeedState StateOf(const Session& session, const catalog::Entry& entry, const Feed& feed,
                  const Spec& spec) {
  if (feed.paused) return FeedState::kPaused;
  if (entry.dataset_kind == catalog::DatasetKind::kKafka && spec.topic.empty())
    return FeedState::kWaiting;
  if (feed.error) return FeedState::kFailing;
  if (TakeTurn(session.workspace, entry, Turn::kToRun, catalog::Lock::Wait::kNo))
    return FeedState::kIdle;
  return IsFollowed(entry, spec) ? FeedState::kFollowing : FeedState::kSyncing;
}

}  // namespace

catalog::Entry SetFeed(const Session& session, const FeedRequest& request) {
  catalog::Catalog& catalog = session.workspace.catalog;
  catalog::Entry entry = EntryToWrite(session, request.name, request.collection);
  RequireKind(entry, catalog::Kind::kDataset);
  const std::optional<Feed> stored = catalog::FindFeed(catalog, entry.id);
  const Connection connection = ConnectionFor(session, request, stored);
  const Spec spec = Revised(stored && !request.afresh ? SpecFromJson(stored->spec) : Spec(),
                            request.spec, request.clear);
  const bool is_new = entry.state == catalog::State::kCreating;
  const catalog::DatasetKind kind =
      is_new ? request.kind.value_or(KindFor(connection.protocol, spec)) : entry.dataset_kind;
  CheckSpec(spec, kind, connection.protocol);
  CheckUrls(spec);
  if (is_new) {
    datasets::Create(session, request.name, request.collection, kind, datasets::Placeholder(),
                     datasets::Approval::kAtOnce);
    entry = catalog::RequireLive(catalog, request.name.ToString());
  }
  catalog.Transact([&] { Store(session, entry, connection, spec); });
  return entry;
}

void PauseFeed(const Session& session, const catalog::Entry& entry, bool paused) {
  RequireFeed(session.workspace.catalog, entry);
  ChangeFeed(session.workspace.catalog, entry.id, [&](Feed& feed) {
    if (std::exchange(feed.paused, paused) == paused) return;
    ++feed.revision;
    if (feed.error && !feed.live) feed.next_run_at = session.workspace.clock();
  });
}

void ResetFeed(const Session& session, const catalog::Entry& entry) {
  RequireFeed(session.workspace.catalog, entry);
  ChangeFeed(session.workspace.catalog, entry.id, [&](Feed& feed) {
    feed.epoch = NewUuid(session.workspace.random);
    feed.ran_at.reset();
    Restart(session, feed);
  });
}

void RemoveFeed(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  catalog.Transact([&] {
    DropOwnConnection(catalog, RequireFeed(catalog, entry));
    catalog.Run("DELETE FROM feeds WHERE id = $1", {entry.id});
  });
}

FeedReport ReportOn(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const bool writes = access::HeldOn(session.principal, entry).Has(access::Permission::kWrite);
  const Position position = Position::Of(Open(session.workspace, entry).standing());
  FeedReport report{.dataset = entry.name.ToString()};
  if (writes) report.dead_letters = DeadLetters(catalog, entry.id, position.step).Count();
  const std::optional<Feed> feed = catalog::FindFeed(catalog, entry.id);
  if (!feed) return report;
  const Spec spec = SpecFromJson(feed->spec);
  const Connection connection = connectors::ConnectionById(catalog, feed->connection_id);
  report.state = StateOf(session, entry, *feed, spec);
  report.way = WayOf(entry.dataset_kind, connection.protocol, spec);
  report.ran_at = feed->ran_at;
  report.confirmed_at = feed->confirmed_at;
  if (!feed->paused) report.next_run_at = feed->next_run_at;
  report.failures = feed->failures;
  if (feed->error)
    report.error = writes ? *feed->error
                          : Refusal(feed->error->code, "Its last sync failed.",
                                    "Those who write to it can see why.");
  if (!access::ReadsWhole(session.principal, entry)) return report;
  report.connection = connection.name.value_or("");
  report.address = connection.url;
  report.author = feed->author;
  report.settings = spec;
  report.lag = feed->lag;
  if (!writes) {
    report.address = net::WithoutQuery(report.address);
    for (std::string& url : report.settings->urls) url = net::WithoutQuery(url);
  } else if (position.epoch == feed->epoch) {
    report.position = position.at;
  } else if (!position.epoch.empty()) {
    report.notes.emplace_back(
        "The next sync starts over, and replaces the rows with what the source has now.");
  }
  return report;
}

}  // namespace varve::sync
