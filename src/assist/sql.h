// SQL from a question. It is checked, and never run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assist/outline.h"

namespace varve::assist {

constexpr size_t kQuestionBytes = 2'000;
constexpr size_t kDatasetsForModel = 10;
constexpr size_t kColumnsForSql = 150;  // Of each dataset.

struct SuggestedSql {
  std::string sql;
  bool repaired = false;
  std::vector<std::string> datasets;
  std::string note;

  void Fields(this auto& self, auto&& field) {
    field(self.sql, {"sql", "One SELECT that passes the guard and binds. It has not been run."});
    field(self.repaired, {"repaired", "The model's first try did not, and this is its second."});
    field(self.datasets, {"datasets", "Those whose columns the model was shown."});
    field(self.note, {"note", "Where it comes from, in words."});
  }
};

// The SQL reads only these datasets, and is bound with the asker's rights against no rows. If it
// fails, the model is told why, once. Refuses as Complete does, and with `model_unusable` a second
// failure.
SuggestedSql SuggestSql(const datasets::Session& session, const Model& model,
                        std::span<const Outline> outlines, const std::string& question);

}  // namespace varve::assist
