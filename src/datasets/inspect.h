// A review of files before they are loaded: how they read, and what loading them would do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "datasets/dataset.h"
#include "formats/read_options.h"
#include "query/page.h"

namespace varve::datasets {

struct InspectRequest {
  std::vector<std::string> files;
  std::optional<DatasetName> against;
  std::optional<Mode> mode;
  std::vector<std::string> key;
  bool allow_missing = false;
  formats::ReadOptions reading;

  void Fields(this auto& self, auto&& field) {
    field(self.files, {"files", "Files, folders or globs; - is standard input.",
                       kPositional | kNeeded | kLocalPath});
    field(self.against, {"against", "The dataset that they are meant for.", 0, "NAME"});
    field(self.mode, {"mode", "The mode of the load; without one, rows may replace stored ones."});
    field(self.key, {"key", "The key that the load would set.", kCommas, "A,B"});
    field(self.allow_missing, {"allow_missing", "Columns that a file lacks do not block it."});
    self.reading.Fields(field);
  }
};

enum class Prospect {
  kInitialise,  // The files would give the dataset its structure.
  kMerge,       // They bring new columns, or widen a guess.
  kLoad,        // They fit as it is.
  kBlocked,
};
constexpr auto Spellings(Prospect) { return Spelled("initialise", "merge", "load", "blocked"); }

struct InspectedFile {
  std::string name;
  formats::Format format = formats::Format::kCsv;
  Json detected;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The file."});
    field(self.format, {"format", "Its format."});
    field(self.detected, {"detected", "How it is read, keyed like the flags."});
  }
};

struct Conflict {
  std::string column;
  std::string detail;

  void Fields(this auto& self, auto&& field) {
    field(self.column, {"column", "The column."});
    field(self.detail, {"detail", "What disagrees."});
  }
};

struct Inspection {
  Prospect outcome = Prospect::kLoad;
  std::vector<InspectedFile> files;
  int64_t rows = 0;
  Columns columns;
  query::Page sample;
  std::vector<std::string> new_columns;
  std::vector<std::string> missing_columns;
  std::vector<Conflict> type_conflicts;
  std::vector<Conflict> file_conflicts;
  std::optional<Error> blocked_by;
  bool needs_approval = false;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.outcome, {"outcome", "What a load would do."});
    field(self.files, {"files", "What was detected in each file."});
    field(self.rows, {"rows", "How many rows they hold."});
    field(self.columns, {"columns", "The columns that they would be read into."});
    field(self.sample, {"sample", "Their first rows."});
    field(self.new_columns, {"new_columns", "Fields for which the dataset has no column."});
    field(self.missing_columns, {"missing_columns", "Columns that a file lacks."});
    field(self.type_conflicts, {"type_conflicts", "Columns that cannot hold some of the values."});
    field(self.file_conflicts, {"file_conflicts", "Columns on which the files disagree."});
    field(self.blocked_by, {"blocked_by", "The refusal that a load would get."});
    field(self.needs_approval,
          {"needs_approval", "To merge, the load would wait for someone's approval.", kSparse});
    field(self.notes, {"notes", "What was assumed."});
  }
};

// Reads every row and writes nothing. Refuses only files that cannot be read at all.
Inspection Inspect(const Session& session, const InspectRequest& request);

}  // namespace varve::datasets
