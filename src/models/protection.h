// Whether what is built on something still works. It is found out by trying each one's SELECT.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/workspace.h"
#include "models/definition.h"

namespace varve::models {

// For the checks that must look at everything, whoever asks.
datasets::Session AsOwner(const datasets::Session& session);

// What a definition reads, and the columns that it gives.
struct Trial {
  query::BoundNames bound;
  Columns columns;
};

// Binds it as the session's principal, and reads no row. Refuses as a query would.
Trial Try(const datasets::Session& session, const catalog::Entry& entry,
          const Definition& definition,
          const std::optional<query::Supposition>& supposing = std::nullopt);

// Those that depend on `entry`, at any remove, and would no longer work. With no supposition, as
// things stand. It looks at all of them, whoever asks.
std::vector<datasets::Breakage> FindBreakage(const datasets::Session& session,
                                             const catalog::Entry& entry,
                                             const std::optional<query::Supposition>& supposing);

// Records what it needs, and stores it. To be called in a transaction.
void Adopt(catalog::Catalog& catalog, const catalog::Entry& entry, Stored stored,
           const Trial& trial);

// Refuses with `change_refused` to bring back from the trash what no longer works.
void CheckStillWorks(const datasets::Session& session, const catalog::Entry& entry);

}  // namespace varve::models
