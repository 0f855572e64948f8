// Runs a feed, and keeps the record of how that went. One run of a dataset goes on at a time.
#pragma once

#include <functional>
#include <optional>

#include "sync/run.h"

namespace varve::sync {

// Is called as a run starts, and before each batch of a stream. It may refuse.
using BeforeWriting = std::function<void()>;

// Brings the dataset level with its source, with the rights of the feed's author. If a run is under
// way, it waits for that. A failure is recorded, and thrown.
Synced Sync(const datasets::Session& session, const catalog::Entry& entry,
            const BeforeWriting& before_writing);

// Follows a stream until the session is abandoned or a failure has been recorded.
void Follow(const datasets::Session& session, const catalog::Entry& entry,
            const BeforeWriting& before_writing);

// Syncs a live dataset that has cooled down. A failure is only recorded.
void SyncIfLive(const datasets::Session& session, const catalog::Entry& entry,
                const BeforeWriting& before_writing);

// Refuses with `no_feed`.
catalog::Feed RequireFeed(catalog::Catalog& catalog, const catalog::Entry& entry);

// Whether a server follows it all the time.
bool IsFollowed(const catalog::Entry& entry, const Spec& spec);

// When its schedule is next due; nothing if it has none.
std::optional<Instant> NextScheduled(const Spec& spec, Instant now);

}  // namespace varve::sync
