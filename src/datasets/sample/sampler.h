// Makes up rows that keep a dataset's key, checks and relationships.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/sample/plausible.h"
#include "formats/block.h"

namespace varve::datasets {

class Sampler {
 public:
  // `kept` are the stored rows that the new ones join. The same seed, structure and stored rows
  // give the same rows, however many are asked for at a time.
  Sampler(Workspace& workspace, const Dataset& dataset, const RowFiles& kept, uint64_t seed);

  // The next rows, with the layout's stored columns. Refuses with `cannot_fill` when the rules
  // leave no more rows to be made.
  formats::Block Next(int64_t rows);

 private:
  using Cell = std::optional<std::string>;
  using Row = std::vector<Cell>;

  // Columns whose values are picked together from a list.
  struct Choice {
    std::vector<size_t> columns;
    std::vector<Row> options;
    bool points_at_own_key = false;
  };

  // Columns that must be unique together, of which none can count.
  struct Combination {
    std::vector<size_t> columns;
    std::unordered_set<std::string> used;
    uint64_t next_untried = 0;
  };

  void AddRelationship(Workspace& workspace, const RowFiles& kept,
                       const Relationship& relationship);
  void AddUnique(const RowFiles& kept, const std::vector<std::string>& names);
  bool IsChosen(size_t column) const;
  Row NextRow();
  void PointAtOwnKey(Choice& choice, Row& row);
  bool TakeUntried(Combination& combination, Row& row) const;
  Error CannotFill(std::string_view reason, std::string hint) const;

  const Dataset& dataset_;
  const Columns& columns_;
  Dice dice_;
  std::vector<Choice> choices_;
  std::vector<std::optional<int64_t>> counters_;  // For each column that counts, its last number.
  std::vector<Combination> combinations_;
  int64_t rows_made_ = 0;
};

}  // namespace varve::datasets
