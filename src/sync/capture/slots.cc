#include "sync/capture/slots.h"

#include <fmt/format.h>

#include "catalog/records.h"
#include "connectors/connections.h"
#include "connectors/postgres/slot.h"

namespace varve::sync {
namespace {

struct Slot {
  static constexpr std::string_view kTable = "slots";

  std::string name;
  std::string dataset_id;
  std::string epoch;
  connectors::Connection connection;  // A copy, which outlives the dataset's own.

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name"});
    field(self.dataset_id, {"dataset_id"});
    field(self.epoch, {"epoch"});
    field(self.connection, {"connection"});
  }
};

bool IsInUse(catalog::Catalog& catalog, const Slot& slot) {
  const std::optional<catalog::Entry> entry = catalog::FindById(catalog, slot.dataset_id);
  const std::optional<catalog::Feed> feed = catalog::FindFeed(catalog, slot.dataset_id);
  return entry && entry->state == catalog::State::kLive && feed && feed->epoch == slot.epoch;
}

// Its secrets may have been changed since the copy was made.
connectors::Connection LatestConnection(catalog::Catalog& catalog, const Slot& slot) {
  return catalog::SelectOne<connectors::Connection>(catalog, "WHERE id = $1 AND url = $2",
                                                    {slot.connection.id, slot.connection.url})
      .value_or(slot.connection);
}

}  // namespace

std::string SlotName(const catalog::Feed& feed) {
  std::string name = "varve_" + feed.epoch;
  std::erase(name, '-');
  return name;
}

void RememberSlot(catalog::Catalog& catalog, const catalog::Feed& feed) {
  if (IsSlotRemembered(catalog, feed)) return;
  catalog::Insert(catalog, Slot{SlotName(feed), feed.id, feed.epoch,
                                connectors::ConnectionById(catalog, feed.connection_id)});
}

bool IsSlotRemembered(catalog::Catalog& catalog, const catalog::Feed& feed) {
  return !catalog.Run("SELECT 1 FROM slots WHERE name = $1", {SlotName(feed)}).empty();
}

std::vector<std::string> ReleaseSlots(const datasets::Session& session,
                                      const std::string& dataset_id) {
  catalog::Catalog& catalog = session.workspace.catalog;
  std::vector<std::string> left;
  for (const Slot& slot :
       catalog::Select<Slot>(catalog, "WHERE $1 IN ('', dataset_id)", {dataset_id})) {
    if (IsInUse(catalog, slot)) continue;
    // A dataset that comes back from the trash starts over, however far the dropping has got.
    catalog::ChangeFeed(catalog, slot.dataset_id, [&](catalog::Feed& feed) {
      if (feed.epoch != slot.epoch) return;
      feed.epoch = NewUuid(session.workspace.random);
      ++feed.revision;
    });
    try {
      connectors::postgres::Link link(Open(session.Connecting(), LatestConnection(catalog, slot)));
      DropSlot(link, slot.name);
      catalog.Run("DELETE FROM slots WHERE name = $1", {slot.name});
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      left.push_back(
          fmt::format("The replication slot {} is not dropped yet, and a server keeps trying. {}",
                      slot.name, error.message));
    }
  }
  return left;
}

}  // namespace varve::sync
