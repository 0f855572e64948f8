// One row through time, found by its key. Only files that may hold the key are read, each once.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

// Who made a version, and when.
struct Authorship {
  Version version;
  std::string author;
  Instant committed_at;
  bool or_earlier = false;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version", "The version."});
    field(self.author, {"author", "Who made it."});
    field(self.committed_at, {"committed_at", "When."});
    field(self.or_earlier,
          {"or_earlier", "The change may be that of an expired version before it.", kSparse});
  }
};

enum class RowChange { kAdded, kChanged, kUnchanged, kRemoved };
constexpr auto Spellings(RowChange) { return Spelled("added", "changed", "unchanged", "removed"); }

struct CellChange {
  std::string column;
  Json before;
  Json after;

  void Fields(this auto& self, auto&& field) {
    field(self.column, {"column", "The column."});
    field(self.before, {"before", "Its value in the version before."});
    field(self.after, {"after", "Its value in this one."});
  }
};

struct RowVersion {
  Authorship made;
  RowChange change = RowChange::kAdded;
  std::vector<CellChange> changes;
  Json values;

  void Fields(this auto& self, auto&& field) {
    self.made.Fields(field);
    field(self.change, {"change", "What that version did to the row."});
    field(self.changes, {"changes", "The cells that it changed."});
    field(self.values, {"values", "The row, under that version's structure; null once removed."});
  }
};

// What the latest `versions` versions did to the row, newest first, leaving out those that have
// expired or that neither have nor removed it. `key` is one value for each column of the key.
// Refuses with `key_needed` a dataset that has no key, and with `under_policy` one whose key is
// hidden or masked. In a version where a policy hides the row, it does not exist.
std::vector<RowVersion> FollowRow(const Session& session, const Dataset& dataset,
                                  const std::vector<std::string>& key, int64_t versions);

struct CellBlame {
  std::string column;
  Json value;
  Authorship made;

  void Fields(this auto& self, auto&& field) {
    field(self.column, {"column", "The column."});
    field(self.value, {"value", "The cell's value now."});
    self.made.Fields(field);
  }
};

// Each cell's last change. Refuses with `not_found` a key that no row has now.
std::vector<CellBlame> BlameRow(const Session& session, const Dataset& dataset,
                                const std::vector<std::string>& key);

}  // namespace varve::datasets
