#include "catalog/feeds.h"

#include <fmt/format.h>
#include "catalog/records.h"

namespace varve::catalog {

std::optional<Feed> FindFeed(Catalog& catalog, const std::string& dataset_id) {
  return SelectOne<Feed>(catalog, "WHERE id = $1", {dataset_id});
}

void RefuseIfMirrored(Catalog& catalog, const Entry& entry) {
  if (const std::optional<Feed> feed = FindFeed(catalog, entry.id); !feed || !feed->mirrors) return;
  throw Refusal(
      "captured",
      fmt::format("{} follows a PostgreSQL table, so its rows cannot be written here.", entry.name),
      fmt::format("Change that table, or stop following it with `varve feeds remove {}`.",
                  entry.name));
}

void ChangeFeed(Catalog& catalog, const std::string& dataset_id,
                const std::function<void(Feed&)>& change) {
  catalog.Transact([&] {
    std::optional<Feed> feed = FindFeed(catalog, dataset_id);
    if (!feed) return;
    change(*feed);
    Update(catalog, *feed);
  });
}

}  // namespace varve::catalog
