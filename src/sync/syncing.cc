#include "sync/syncing.h"

#include <fmt/format.h>

#include <thread>

#include "access/rights.h"
#include "base/calendar.h"
#include "base/limits.h"
#include "connectors/connections.h"
#include "jobs/cron.h"
#include "jobs/job.h"

namespace varve::sync {
namespace {

using catalog::Feed;
using datasets::Session;

constexpr int64_t kMarkStepMicros = kMicrosPerSecond;
constexpr int64_t kIdleNoteMicros = 60 * kMicrosPerSecond;
constexpr uint64_t kBatchBytes = 64 * limits::kMiB;

enum class Cause { kRequest, kRead, kServer };

void NoteLevel(catalog::Catalog& catalog, const Run& run, std::optional<Instant> level_at,
               std::optional<int64_t> lag) {
  const Instant now = run.session.workspace.clock();
  ChangeFeed(catalog, run.entry.id, [&](Feed& feed) {
    if (feed.revision != run.feed.revision) return;
    feed.ran_at = now;
    feed.confirmed_at = std::max(feed.confirmed_at, level_at);
    feed.lag = lag;
    feed.failures = 0;
    feed.error.reset();
    feed.next_run_at = NextScheduled(run.spec, now);
  });
}

void NoteFailure(const Session& session, const catalog::Entry& entry, int64_t revision,
                 Error error) {
  if (error.code == "cancelled") return;
  if (error.blame == Blame::kMachine)
    error = MachineFailure(error.code, "varve failed during the sync.",
                           "The server's log has the cause.");
  const Instant now = session.workspace.clock();
  ChangeFeed(session.workspace.catalog, entry.id, [&](Feed& feed) {
    if (feed.revision != revision) return;
    const Spec spec = SpecFromJson(feed.spec);
    const int64_t doubled = int64_t{1} << std::min<int64_t>(feed.failures++, 20);
    const int64_t seconds = IsFollowed(entry, spec) ? std::min<int64_t>(doubled, 60)
                                                    : std::min<int64_t>(5 * doubled, 3'600);
    const Instant retry{now.micros + seconds * kMicrosPerSecond};
    feed.ran_at = now;
    feed.error = error;
    if (!spec.live) feed.next_run_at = std::min(retry, NextScheduled(spec, now).value_or(retry));
  });
}

// Refuses one who may no longer run it.
access::Principal AuthorOf(catalog::Catalog& catalog, const catalog::Entry& entry, const Feed& feed,
                           const connectors::Connection& connection) {
  access::Principal author = connectors::AuthorWithId(catalog, feed.author_id);
  if (!access::HeldOn(author, entry).Has(access::Permission::kWrite) ||
      (connection.name && !MayUse(author, connection))) {
    throw Refusal(
        "author_gone",
        fmt::format("{}, who set this feed, may no longer write to {} or use its connection.",
                    feed.author, entry.name),
        "Give them that back, or set it again as someone who may.");
  }
  author.name = feed.author + " (sync)";
  return author;
}

Run Prepare(const Session& asking, const catalog::Entry& entry, const Feed& feed) {
  catalog::Catalog& catalog = asking.workspace.catalog;
  const connectors::Connection connection = connectors::ConnectionById(catalog, feed.connection_id);
  const Session session{asking.workspace, AuthorOf(catalog, entry, feed, connection),
                        asking.progress, asking.runner, asking.watch};
  return {session, entry, feed, SpecFromJson(feed.spec), Open(session.Connecting(), connection)};
}

// Rights may have been taken away since it began. False if it may go on, but not as far.
bool HasItsRights(const Run& run) {
  catalog::Catalog& catalog = run.session.workspace.catalog;
  const connectors::Connection connection =
      connectors::ConnectionById(catalog, run.feed.connection_id);
  AuthorOf(catalog, run.entry, run.feed, connection);
  return connectors::ReachOf(catalog, connectors::AuthorWithId(catalog, connection.author_id))
             .is_admins == run.endpoint.reach.is_admins;
}

// A stream that stays level says so only now and then, or once AwaitTurn has made it due.
bool IsLevelWorthNoting(const Run& run, Instant level_at) {
  const std::optional<Feed> feed = catalog::FindFeed(run.session.workspace.catalog, run.entry.id);
  return feed && (feed->next_run_at || !feed->confirmed_at ||
                  level_at.micros - feed->confirmed_at->micros >= kIdleNoteMicros);
}

// Unless it `follows`, it ends once it has all that the source had at its start.
void Pump(Run& run, Stream& stream, bool follows, const BeforeWriting& before_writing) {
  const Clock& clock = run.session.workspace.clock;
  const size_t batch_rows = run.spec.batch_rows.value_or(100'000);
  const int64_t batch_micros = run.spec.batch_seconds.value_or(2) * kMicrosPerSecond;
  Instant marked_at = clock();
  Instant waiting_since;
  bool is_mark_open = true;
  bool is_idle = false;  // Since it last noted that it was level.
  stream.MarkEnd();
  while (true) {
    if (!stream.HasNews()) waiting_since = clock();
    const size_t room = batch_rows - std::min(batch_rows, stream.batch().size());
    if (room > 0 || !stream.MayLand()) stream.Gather(std::max<size_t>(room, 1));
    const bool is_level = stream.Behind() == 0;
    const bool is_due =
        stream.batch().size() >= batch_rows || stream.batch().bytes() >= kBatchBytes ||
        (follows ? clock().micros - waiting_since.micros >= batch_micros : is_level);
    const bool lands = is_due && stream.HasNews() && stream.MayLand();
    if (lands) {
      before_writing();
      stream.Land();
    }
    const bool confirms = is_mark_open && stream.Behind() == 0 && !stream.HasNews();
    if (lands || (confirms && (!is_idle || IsLevelWorthNoting(run, marked_at)))) {
      NoteLevel(run.session.workspace.catalog, run,
                confirms ? std::optional(marked_at) : std::nullopt, stream.Behind());
      is_idle = confirms;
    }

    if (confirms && !follows) return stream.Close();
    is_mark_open &= !confirms;
    if (follows && (lands || !stream.HasNews()) &&
        clock().micros - marked_at.micros >= (is_mark_open ? 5 : 1) * kMarkStepMicros) {
      marked_at = clock();
      is_mark_open = true;
      if (!HasItsRights(run)) return;
      stream.MarkEnd();
    }
  }
}

void Dispatch(Run& run, bool follows, const BeforeWriting& before_writing) {
  before_writing();
  const Instant started = run.session.workspace.clock();
  switch (WayOf(run.entry.dataset_kind, run.endpoint.location.protocol, run.spec)) {
    case Way::kCapture:
      return Pump(run, *OpenCapture(run), follows, before_writing);
    case Way::kKafka:
      return Pump(run, *OpenKafka(run), follows, before_writing);
    case Way::kDatabase:
      SyncDatabase(run);
      break;
    case Way::kRest:
      SyncRest(run);
      break;
    case Way::kWebFile:
      SyncWebFile(run);
      break;
    case Way::kFiles:
      SyncFiles(run);
  }
  datasets::AfterLanding(
      [&] { NoteLevel(run.session.workspace.catalog, run, started, std::nullopt); });
}

// The caller has the turn to run.
Synced RunRecorded(const Session& session, const catalog::Entry& entry, Cause cause,
                   const BeforeWriting& before_writing) {
  const Feed feed = RequireFeed(session.workspace.catalog, entry);
  try {
    Run run = Prepare(session, entry, feed);
    run.is_awaited = cause == Cause::kRead;
    Dispatch(run, cause == Cause::kServer, before_writing);
    return std::move(run.synced);
  } catch (const Error& error) {
    NoteFailure(session, entry, feed.revision, error);
    throw;
  } catch (const std::exception&) {
    NoteFailure(session, entry, feed.revision, MachineFailure("internal", "", ""));
    throw;
  }
}

// Nothing if another run has, meanwhile, done what this one would.
std::unique_ptr<catalog::Lock> AwaitTurn(const Session& session, const catalog::Entry& entry) {
  const Instant asked_at = session.workspace.clock();
  while (true) {
    if (auto turn = TakeTurn(session.workspace, entry, Turn::kToRun, catalog::Lock::Wait::kNo))
      return turn;
    const Feed feed = RequireFeed(session.workspace.catalog, entry);
    if (feed.confirmed_at >= asked_at) return nullptr;
    if (!feed.next_run_at && IsFollowed(entry, SpecFromJson(feed.spec))) {
      ChangeFeed(session.workspace.catalog, entry.id,
                 [&](Feed& now) { now.next_run_at = now.next_run_at.value_or(asked_at); });
    }
    if (session.watch.abandoned && session.watch.abandoned()) throw jobs::Cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
}

bool HasCooledDown(const Session& session, const catalog::Entry& entry) {
  const std::optional<Feed> feed = catalog::FindFeed(session.workspace.catalog, entry.id);
  if (!feed || !feed->live || feed->paused) return false;
  const int64_t cooldown = SpecFromJson(feed->spec).cooldown_seconds.value_or(5) * kMicrosPerSecond;
  return !feed->ran_at || session.workspace.clock().micros - feed->ran_at->micros >= cooldown;
}

}  // namespace

Synced Sync(const Session& session, const catalog::Entry& entry,
            const BeforeWriting& before_writing) {
  if (RequireFeed(session.workspace.catalog, entry).paused) {
    throw Refusal("paused", fmt::format("The feed of {} is paused.", entry.name),
                  fmt::format("Run `varve feeds resume {}`.", entry.name));
  }
  const auto turn = AwaitTurn(session, entry);
  Synced synced = turn ? RunRecorded(session, entry, Cause::kRequest, before_writing)
                       : Synced{.notes = {"The server follows this source, and has caught up."}};
  const datasets::Standing standing = Open(session.workspace, entry).standing();
  synced.dataset = entry.name.ToString();
  synced.reading = LatestReading(session, entry, standing);
  synced.total = standing.rows;
  return synced;
}

void Follow(const Session& session, const catalog::Entry& entry,
            const BeforeWriting& before_writing) {
  const auto turn = TakeTurn(session.workspace, entry, Turn::kToRun, catalog::Lock::Wait::kNo);
  try {
    if (turn) RunRecorded(session, entry, Cause::kServer, before_writing);
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
  }
}

void SyncIfLive(const Session& session, const catalog::Entry& entry,
                const BeforeWriting& before_writing) {
  if (!HasCooledDown(session, entry)) return;
  try {
    if (const auto turn = AwaitTurn(session, entry); turn && HasCooledDown(session, entry))
      RunRecorded(session, entry, Cause::kRead, before_writing);
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine || error.code == "cancelled") throw;
  }
}

Feed RequireFeed(catalog::Catalog& catalog, const catalog::Entry& entry) {
  if (std::optional<Feed> feed = catalog::FindFeed(catalog, entry.id)) return std::move(*feed);
  throw Refusal("no_feed", fmt::format("{} has no feed.", entry.name),
                fmt::format("Give it one with `varve feeds set {} --from SOURCE`.", entry.name));
}

bool IsFollowed(const catalog::Entry& entry, const Spec& spec) {
  const bool is_stream =
      spec.capture || (entry.dataset_kind == catalog::DatasetKind::kKafka && !spec.topic.empty());
  return is_stream && spec.schedule.empty() && !spec.live;
}

std::optional<Instant> NextScheduled(const Spec& spec, Instant now) {
  if (spec.schedule.empty()) return std::nullopt;
  return jobs::Cron(spec.schedule, spec.schedule_zone).After(now);
}

}  // namespace varve::sync
