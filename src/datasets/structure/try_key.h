// Whether some columns would do as a key, and which others would. Nothing is proposed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "datasets/dataset.h"

namespace varve::datasets {

struct KeyTrial {
  std::string dataset;
  int64_t rows = 0;
  std::vector<std::string> key;
  std::optional<bool> holds;
  int64_t blank = 0;
  int64_t repeated = 0;
  std::vector<Problem> examples;
  std::vector<std::vector<std::string>> suggestions;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.rows, {"rows", "How many rows were tested."});
    field(self.key, {"key", "The columns that were tried."});
    field(self.holds, {"holds", "Whether they are unique and never blank."});
    field(self.blank, {"blank", "How many of their cells are blank."});
    field(self.repeated, {"repeated", "How many rows repeat an earlier row's values."});
    field(self.examples, {"examples", "The first rows at fault."});
    field(self.suggestions, {"suggestions", "Keys of one or two columns that hold."});
  }
};

// With no `labels`, it only suggests.
KeyTrial TryKey(Workspace& workspace, const Dataset& dataset,
                const std::vector<std::string>& labels);

}  // namespace varve::datasets
