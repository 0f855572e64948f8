#include "catalog/feeds.h"

#include "catalog/records.h"

namespace varve::catalog {

std::optional<Feed> FindFeed(Catalog& catalog, const std::string& dataset_id) {
  return SelectOne<Feed>(catalog, "WHERE id = $1", {dataset_id});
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
