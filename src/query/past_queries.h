// Each user's own history of queries.
#pragma once

#include <optional>
#include <string>

#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::query {

struct PastQuery {
  static constexpr std::string_view kTable = "queries";

  std::string id;
  std::string user_id;
  Instant created_at;
  std::string sql;
  std::optional<std::string> dataset;
  int64_t milliseconds = 0;
  std::string outcome;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The entry's id."});
    field(self.user_id, {"user_id", "Who asked."});
    field(self.created_at, {"created_at", "When."});
    field(self.sql, {"sql", "The statement."});
    field(self.dataset, {"dataset", "What `dataset` stood for."});
    field(self.milliseconds, {"milliseconds", "How long it took."});
    field(self.outcome, {"outcome", "`done`, or the refusal's code."});
  }
};

// Forgets the user's oldest past limits::kQueriesRemembered.
void Remember(catalog::Catalog& catalog, const PastQuery& query);

}  // namespace varve::query
