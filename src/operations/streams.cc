#include "operations/streams.h"

#include <fmt/format.h>

#include "catalog/records.h"
#include "operations/housekeeping.h"
#include "sync/syncing.h"

namespace varve::operations {
namespace {

constexpr size_t kMostStreams = 200;

void QueueSync(const Context& context, const catalog::Entry& entry, const sync::Spec& spec) {
  context.catalog().Transact([&] {
    bool is_due = false;  // Another node may have seen to it.
    // However many runs were missed, this one stands for them.
    ChangeFeed(context.catalog(), entry.id, [&](catalog::Feed& feed) {
      is_due = feed.next_run_at && feed.next_run_at <= context.Now();
      if (is_due) feed.next_run_at = NextScheduled(spec, context.Now());
    });
    if (is_due) QueueOnce(context, kSyncOperation, entry.name.ToString());
  });
  context.shared.board.Announce();
}

void NoteTooMany(catalog::Catalog& catalog, const catalog::Feed& stored) {
  if (stored.error) return;
  ChangeFeed(catalog, stored.id, [](catalog::Feed& feed) {
    feed.error = Refusal("too_many_streams",
                         fmt::format("A server follows at most {} streams.", kMostStreams),
                         "Give this one a schedule, or pause another.");
  });
}

}  // namespace

void Streams::Tend(const Context& context) {
  std::erase_if(followed_, [](const auto& stream) { return stream.second.has_ended.load(); });
  std::map<std::string, std::string> wanted;
  for (const catalog::Feed& feed :
       catalog::Select<catalog::Feed>(context.catalog(),
                                      "WHERE paused = 0 AND live = 0 AND (next_run_at <= $1 OR "
                                      "mirrors = 1 OR spec LIKE '%\"topic\"%')",
                                      {context.Now().micros})) {
    const std::optional<catalog::Entry> entry = catalog::FindById(context.catalog(), feed.id);
    if (!entry || entry->state != catalog::State::kLive) continue;
    const sync::Spec spec = sync::SpecFromJson(feed.spec);
    const bool is_waiting = feed.next_run_at > context.Now();
    if (!IsFollowed(*entry, spec)) {
      if (feed.next_run_at && !is_waiting) QueueSync(context, *entry, spec);
      continue;
    }
    const std::string& state = wanted[feed.id] = fmt::format("{} {}", feed.epoch, feed.revision);
    if (is_waiting || followed_.contains(feed.id)) continue;
    followed_.size() < kMostStreams ? Start(*entry, state) : NoteTooMany(context.catalog(), feed);
  }
  for (auto& [id, stream] : followed_) {
    if (wanted[id] != stream.state) stream.thread.request_stop();
  }
}

void Streams::Start(const catalog::Entry& entry, std::string state) {
  Followed& stream = followed_[entry.id];
  stream.state = std::move(state);
  stream.thread = std::jthread([this, entry, &stream](const std::stop_token& stop) {
    as_server_([&] { return stop.stop_requested(); },
               [&](const Context& context) {
                 sync::Follow(context.session, entry, [&] {
                   context.shared.recent_writes.Note(entry.name.ToString(), context.Now());
                   context.shared.quota.CheckWritten();
                 });
               });
    stream.has_ended = true;
  });
}

}  // namespace varve::operations
