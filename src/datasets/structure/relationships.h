// Columns that point at a dataset's key. They are measured and reported, and never block a load.
#pragma once

#include <string>
#include <vector>

#include "catalog/dependencies.h"
#include "datasets/dataset.h"

namespace varve::datasets {

struct RelationshipReport {
  std::string from;
  Relationship relationship;
  int64_t matched = 0;
  int64_t unmatched = 0;
  int64_t blank = 0;
  std::vector<std::string> examples;

  void Fields(this auto& self, auto&& field) {
    field(self.from, {"from", "The dataset whose rows point."});
    self.relationship.Fields(field);
    field(self.matched, {"matched", "Rows that point at a row."});
    field(self.unmatched, {"unmatched", "Rows that point at no row."});
    field(self.blank, {"blank", "Rows with a blank in those columns."});
    field(self.examples, {"examples", "Some values that match no row."});
  }
};

// The key columns of others that `structure`, as the structure of `dataset`, relies on. Refuses
// with `bad_relationship` one whose target has no key, or a key of another length.
std::vector<catalog::Need> NeedsOf(Workspace& workspace, const Dataset& dataset,
                                   const Structure& structure);

// Makes the catalog's record of what the dataset needs agree with its structure.
void RecordNeeds(Workspace& workspace, const Dataset& dataset);

// Whether the dataset has this relationship, and its target was purged while both were trashed.
bool HasLapsed(Workspace& workspace, const Dataset& dataset, const Relationship& relationship);

// SQL that is true where those columns of one table match these of another. Values of unlike types
// are compared as text, where no cast can fail.
std::string MatchCondition(std::string_view from_table, const Columns& from,
                           std::string_view to_table, const Columns& to);

// Measures one relationship of `dataset` as if it had this structure and these files.
RelationshipReport Measure(Workspace& workspace, const Dataset& dataset, const Structure& structure,
                           const RowFiles& files, const Relationship& relationship);

// A report quotes one side and tells what the other lacks, so it is for those who read both whole.
bool MayReport(const Session& session, const Dataset& dataset, const std::string& other);

// The dataset's own relationships and those that point at it, given its files, as far as the asker
// may be told. One that cannot be measured gets a note instead.
std::vector<RelationshipReport> MeasureBothSides(const Session& session, const Dataset& dataset,
                                                 const RowFiles& files,
                                                 std::vector<std::string>& notes);

}  // namespace varve::datasets
