#include "query/past_queries.h"

#include "base/limits.h"
#include "catalog/records.h"

namespace varve::query {

void Remember(catalog::Catalog& catalog, const PastQuery& query) {
  catalog.Transact([&] {
    catalog::Insert(catalog, query);
    catalog.Run(
        "DELETE FROM queries WHERE user_id = $1 AND created_at <= (SELECT created_at FROM queries "
        "WHERE user_id = $1 ORDER BY created_at DESC LIMIT 1 OFFSET $2)",
        {query.user_id, limits::kQueriesRemembered});
  });
}

}  // namespace varve::query
