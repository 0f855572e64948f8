// What a load does to a dataset's structure, decided before any row is written.
#pragma once

#include <string>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/load.h"
#include "formats/reader.h"

namespace varve::datasets {

// The structure that the files are read against: the dataset's, with the types that the request
// states. It has no columns if the files are to give them.
Structure StructureToReadAgainst(const Session& session, const Dataset& dataset,
                                 const LoadRequest& request);

formats::Reader OpenReader(const Dataset& dataset, const Structure& structure,
                           std::vector<formats::Input> inputs, const formats::ReadOptions& options);

// Those of `columns` that the file lacks. None for JSON, where an absent field is null.
std::vector<std::string> MissingFrom(const formats::FileFindings& file, const Columns& columns);

struct LoadPlan {
  Layout layout;
  Mode mode = Mode::kAppend;
  Columns read_as;              // The layout's stored columns, as this load's files are to be read.
  bool needs_approval = false;  // It changes the structure, and the asker may not approve that.
  std::vector<std::string> notes;
};

// Applies the rules for keys, modes, guessed types, missing columns and fields with no column.
LoadPlan PlanLoad(const Session& session, const Dataset& dataset, Structure structure,
                  const formats::Findings& findings, const LoadRequest& request);

}  // namespace varve::datasets
