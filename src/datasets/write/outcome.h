// The answer to a load, an edit, a restore or a fill.
#pragma once

#include <string>
#include <vector>

#include "datasets/record.h"
#include "datasets/structure/relationships.h"
#include "query/reading.h"

namespace varve::datasets {

struct Outcome {
  std::string id;
  std::string dataset;
  std::string mode;
  query::Reading reading;
  bool changed = false;
  bool dry_run = false;
  bool repeated = false;
  Counts counts;
  int64_t total = 0;
  std::vector<std::string> verified;
  std::vector<RelationshipReport> relationships;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The load's id."});
    field(self.dataset, {"dataset", "The dataset."});
    field(self.mode, {"mode", "The load's mode, or `edit` or `restore`."});
    self.reading.Fields(field);
    field(self.changed, {"changed", "Whether it made a version."});
    field(self.dry_run, {"dry_run", "Nothing was written; this is what would happen."});
    field(self.repeated,
          {"repeated", "This is the answer of an earlier load with the same key.", kSparse});
    self.counts.Fields(field);
    field(self.total, {"total", "How many rows the dataset now has."});
    field(self.verified, {"verified", "The rules that every row was held to."});
    field(self.relationships, {"relationships", "How well related rows match, on either side."});
    field(self.notes, {"notes", "What was detected, assumed or changed on the way."});
  }
};

}  // namespace varve::datasets
