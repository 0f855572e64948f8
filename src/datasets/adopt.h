// Bringing in a Delta table that another engine wrote, with its history. The original is only read.
//
// Its files are written again as a plain table: partition values become columns, deleted rows are
// left out, structs become dotted columns and maps json. Each commit that changed rows becomes a
// version with that commit's time and author.
#pragma once

#include <string>
#include <vector>

#include "datasets/begin.h"
#include "datasets/dataset.h"

namespace varve::datasets {

struct AdoptRequest {
  DatasetName name;
  std::string table;
  std::string collection;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The new dataset.", kPositional | kNeeded});
    field(self.table,
          {"table", "The folder that holds `_delta_log`.", kPositional | kNeeded | kLocalPath});
    field(self.collection, kCollectionField);
  }
};

struct Adopted {
  std::string dataset;
  query::Reading reading;
  int64_t total = 0;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The new dataset."});
    self.reading.Fields(field);
    field(self.total, {"total", "How many rows it has."});
    field(self.notes, {"notes", "What was renamed or could not be brought along."});
  }
};

// The dataset appears with all its versions, or not at all. Old commits whose files the original
// no longer has are passed over, and a note says so.
Adopted Adopt(const Session& session, const AdoptRequest& request);

}  // namespace varve::datasets
