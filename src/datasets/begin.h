// Where a write that may create its dataset starts. A new dataset has a fresh id and holds no name
// until its first commit.
#pragma once

#include "datasets/dataset.h"

namespace varve::datasets {

// The live dataset of that name, or else a new one. Refuses a name that is in the trash.
Dataset OpenOrBegin(const Session& session, const DatasetName& name);

// A new one. Refuses with `name_taken` the name of a live one.
Dataset BeginUnlessTaken(const Session& session, const DatasetName& name);

}  // namespace varve::datasets
