// Filling a dataset with made-up rows, to try it out before there is real data.
#pragma once

#include <optional>
#include <string>

#include "datasets/write/writer.h"
#include "query/page.h"

namespace varve::datasets {

enum class FillMode { kAppend, kOverwrite };
constexpr auto Spellings(FillMode) { return Spelled("append", "overwrite"); }

struct FillRequest {
  std::string name;
  int64_t rows = 100;
  FillMode mode = FillMode::kAppend;
  std::optional<int64_t> seed;
  bool preview = false;
  std::optional<Version> if_version;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.rows, {"rows", "How many: 1 to 100,000; by default 100."});
    field(self.mode, {"mode", "Whether they join the stored rows or replace them."});
    field(self.seed, {"seed", "The same seed makes the same rows."});
    field(self.preview, {"preview", "Show the first 20 and their seed, and write nothing."});
    field(self.if_version, {"if_version", "Refuse unless the dataset is at this version."});
  }
};

struct Filled {
  Outcome outcome;
  int64_t seed = 0;
  std::optional<query::Page> preview;

  void Fields(this auto& self, auto&& field) {
    self.outcome.Fields(field);
    field(self.seed, {"seed", "The seed that makes these rows again."});
    field(self.preview, {"preview", "The first rows, if a preview was asked for."});
  }
};

// The rows pass through the one writer. Refuses with `cannot_fill` a placeholder structure.
Filled Fill(const Session& session, const FillRequest& request);

}  // namespace varve::datasets
