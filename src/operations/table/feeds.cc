// Keeping a dataset fresh from a source.
#include "sync/feeds.h"

#include "operations/define.h"
#include "operations/streams.h"
#include "sync/capture/slots.h"
#include "sync/syncing.h"

namespace varve::operations {
namespace {

using sync::FeedReport;

FeedReport AfterChange(const Context& context, const catalog::Entry& entry) {
  std::vector<std::string> notes = sync::ReleaseSlots(context.session, entry.id);
  FeedReport report = sync::ReportOn(context.session, entry);
  std::ranges::move(notes, std::back_inserter(report.notes));
  return report;
}

FeedReport Set(const Context& context, const sync::FeedRequest& request) {
  const catalog::Entry entry = SetFeed(context.session, request);
  // They may have become its owner just now.
  Context after = context;
  if (context.IsRemote())
    after.session.principal = PrincipalOf(context.catalog(), context.asker().identity);
  return AfterChange(after, entry);
}

FeedReport Show(const Context& context, const NameRequest& request) {
  return sync::ReportOn(context.session, EntryNamed(context, request.name));
}

template <bool kPaused>
FeedReport Pause(const Context& context, const NameRequest& request) {
  sync::PauseFeed(context.session, EntryNamed(context, request.name), kPaused);
  return Show(context, request);
}

template <auto kChange>
FeedReport Change(const Context& context, const NameRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  kChange(context.session, entry);
  return AfterChange(context, entry);
}

struct Feeds {
  std::vector<FeedReport> feeds;

  void Fields(this auto& self, auto&& field) { field(self.feeds, {"feeds", "By dataset."}); }
};

Feeds List(const Context& context, const Nothing&) {
  Feeds listing;
  for (const catalog::Row& row : context.catalog().Run(
           "SELECT id FROM feeds JOIN names USING (id) WHERE state = 'live' ORDER BY name")) {
    const std::optional<catalog::Entry> entry = catalog::FindById(context.catalog(), row.Text(0));
    if (entry && Sees(context.asker(), *entry))
      listing.feeds.push_back(sync::ReportOn(context.session, *entry));
  }
  return listing;
}

sync::Synced Sync(const Context& context, const NameRequest& request) {
  return sync::Sync(context.session, EntryNamed(context, request.name),
                    [&] { context.shared.quota.CheckWritten(); });
}

}  // namespace

std::vector<Operation> FeedOperations() {
  constexpr Needs kWriter = {Target::kDataset, Permission::kWrite};
  return {
      Define({"feeds.set",
              "feeds set",
              "PATCH /datasets/{name}/feed",
              "Keep a dataset fresh from a source, or change how.",
              {Target::kDatasetOrNew, Permission::kWrite},
              kForPeople},
             Set),
      Define({"feeds.show",
              "feeds show",
              "GET /datasets/{name}/feed",
              "Show a dataset's feed, and how it is going.",
              {Target::kDataset}},
             Show),
      Define({"feeds.list", "feeds list", "GET /feeds", "List the feeds.", {Target::kSelf}}, List),
      Define({kSyncOperation, "sync", "POST /datasets/{name}/syncs",
              "Bring a dataset level with its source.", kWriter, kAsJob},
             Sync),
      Define({"feeds.pause", "feeds pause", "POST /datasets/{name}/feed/pause",
              "Stop a feed until it is resumed.", kWriter},
             Pause<true>),
      Define({"feeds.resume", "feeds resume", "POST /datasets/{name}/feed/resume",
              "Let a paused feed go on.", kWriter},
             Pause<false>),
      Define({"feeds.reset", "feeds reset", "POST /datasets/{name}/feed/reset",
              "Have the next sync read everything, and replace the rows.", kWriter, kForPeople},
             Change<sync::ResetFeed>),
      Define({"feeds.remove", "feeds remove", "DELETE /datasets/{name}/feed",
              "Take away a dataset's feed. Its rows stay.", kWriter, kForPeople},
             Change<sync::RemoveFeed>),
  };
}

}  // namespace varve::operations
