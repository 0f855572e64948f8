// How SQL reads what lies elsewhere. The exact readers turn it into Parquet files on this machine,
// which the engine then reads as it does a dataset's. So no query touches a source, and policies
// hold unchanged. The copies are a cache: any may be removed once no query is using it.
#pragma once

#include <string>
#include <vector>

#include "lake/lens.h"

namespace varve::lake {

// The paths of files that hold the selection's records as they are now. A copy of files is used
// again while their stamps are the same; a table is read each time. Refuses with `source_changed`
// a file that has gone, or whose fields have changed.
std::vector<std::string> CopiesOf(Lens& lens, const Selection& selection);

// Removes those that have long been unused, or that are over the budget. Gives the size of the
// rest.
uint64_t SweepCopies(const std::filesystem::path& workspace);

}  // namespace varve::lake
