// What changed between two versions. Only the files that differ are read.
//
// Both sides are compared under the later version's columns, as a restore would bring the earlier
// rows back. So a change of structure alone changes no row, and is listed apart.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct DiffRequest {
  std::string name;
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> since;
  std::vector<std::string> ignore;
  int64_t limit = 100;
  int64_t offset = 0;
  std::optional<std::string> output;
  bool for_spreadsheet = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.from,
          {"from", "A version, name or moment; by default the one before TO.", kPositional});
    field(self.to, {"to", "By default the latest version.", kPositional});
    field(self.since,
          {"since", "Start this long ago (30m, 24h, 7d, 2w), or at a moment.", 0, "AGE"});
    field(self.ignore, {"ignore", "Columns whose changes do not count.", kCommas, "A,B"});
    field(self.limit, {"limit", "How many changed rows to show; by default 100."});
    field(self.offset, {"offset", "How many to pass over first."});
    field(self.output, {"output", "Save every changed row here, marked in `_change`.",
                        kLocalPath | kOutputPath, "FILE"});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
  }
};

enum class DiffKind { kAdded, kUpdated, kRemoved };
constexpr auto Spellings(DiffKind) { return Spelled("added", "updated", "removed"); }

struct ChangedRow {
  DiffKind change = DiffKind::kAdded;
  Json key;
  std::vector<std::string> columns;
  Json before;
  Json after;

  void Fields(this auto& self, auto&& field) {
    field(self.change, {"change", "What happened to the row."});
    field(self.key, {"key", "Its key's values, by column; null if the dataset has no key."});
    field(self.columns, {"columns", "For an updated row, the columns that differ."});
    field(self.before, {"before", "Its values before, by column; null if it was added."});
    field(self.after, {"after", "Its values after; null if it was removed."});
  }
};

struct Difference {
  std::string dataset;
  Version from;
  Version to;
  int64_t added = 0;
  int64_t updated = 0;
  int64_t removed = 0;
  std::vector<std::string> structure_changes;
  std::vector<ChangedRow> changes;
  std::optional<int64_t> next_offset;
  std::optional<std::string> file;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.from, {"from", "The version compared from; 0 is before the first."});
    field(self.to, {"to", "The version compared to."});
    field(self.added, {"added", "Rows that only `to` has."});
    field(self.updated, {"updated", "Rows whose key both have, with other values."});
    field(self.removed, {"removed", "Rows that only `from` has."});
    field(self.structure_changes, {"structure_changes", "How the structure differs, in words."});
    field(self.changes, {"changes", "One page of the changed rows, in order of their keys."});
    field(self.next_offset, {"next_offset", "Where the next page starts, if there is one."});
    field(self.file, {"file", "The file that holds them all."});
  }
};

Difference Diff(const Session& session, const DiffRequest& request);

// The names of the members that differ, of two rows given as objects with the same members.
std::vector<std::string> DifferingColumns(const Json& before, const Json& after);

}  // namespace varve::datasets
