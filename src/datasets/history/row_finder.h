// Keeps track of where one key's row is, as a walk through the log adds and removes files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct FoundRow {
  Batch batch;  // Of one row.
  Columns columns;
};

class RowFinder {
 public:
  // `values` spell the key that `newest` has. Refuses values that such a key cannot have.
  RowFinder(const Dataset& newest, std::vector<std::string> values);

  // Forgets all that it knew, and will look through each of the files of `state`.
  void Restart(const Dataset& state);

  // Takes note of a commit. It reads nothing, so files that no kept version needs may be gone.
  void Follow(const Dataset& after, const delta::Commit& commit);

  // The row in `state`, which is where the walk now is.
  std::optional<FoundRow> Find(const Dataset& state);

 private:
  std::optional<FoundRow> Search(const Dataset& state, const delta::DataFile& file) const;

  std::vector<std::string> names_;
  std::vector<std::string> values_;
  Columns key_;
  Batch wanted_;  // Null where the key's columns cannot hold the values.
  std::map<std::string, delta::DataFile> unread_;
  std::string holder_;
  std::optional<FoundRow> row_;
};

}  // namespace varve::datasets
