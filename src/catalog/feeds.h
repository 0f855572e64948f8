// Which datasets are kept fresh from a source, and how that is going.
#pragma once

#include <optional>
#include <string>

#include "base/clock.h"
#include "base/json.h"
#include "catalog/names.h"

namespace varve::catalog {

struct Feed {
  static constexpr std::string_view kTable = "feeds";

  std::string id;  // The dataset's.
  std::string connection_id;
  Json spec;
  std::string author;
  std::string author_id;  // With whose rights it runs; empty for the folder's owner.
  int64_t revision = 0;   // Counts its changes, at each of which a stream starts again.
  std::string epoch;      // New at each reset. A position from another epoch counts for nothing.
  bool paused = false;
  bool live = false;
  bool mirrors = false;  // It alone writes rows.

  std::optional<Instant> next_run_at;
  std::optional<Instant> ran_at;
  std::optional<Instant> confirmed_at;  // When the dataset was last known to be level with it.
  std::optional<int64_t> lag;
  int64_t failures = 0;  // In a row.
  std::optional<Error> error;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.connection_id, {"connection_id"});
    field(self.spec, {"spec"});
    field(self.author, {"author"});
    field(self.author_id, {"author_id"});
    field(self.revision, {"revision"});
    field(self.epoch, {"epoch"});
    field(self.paused, {"paused"});
    field(self.live, {"live"});
    field(self.mirrors, {"mirrors"});
    field(self.next_run_at, {"next_run_at"});
    field(self.ran_at, {"ran_at"});
    field(self.confirmed_at, {"confirmed_at"});
    field(self.lag, {"lag"});
    field(self.failures, {"failures"});
    field(self.error, {"error"});
  }
};

std::optional<Feed> FindFeed(Catalog& catalog, const std::string& dataset_id);

// Refuses with `captured` a dataset whose feed alone writes rows.
void RefuseIfMirrored(Catalog& catalog, const Entry& entry);

// Reads, changes and stores it in one transaction. It does nothing if there is none.
void ChangeFeed(Catalog& catalog, const std::string& dataset_id,
                const std::function<void(Feed&)>& change);

}  // namespace varve::catalog
