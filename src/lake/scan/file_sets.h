// Bringing a source's file sets and folders in line with its files.
#pragma once

#include "lake/resource.h"
#include "lake/source.h"

namespace varve::lake {

// All at once. A set whose members have changed is left pending, for its profile. Field tags go
// with the files: to a set that they join, and from one that they leave.
void Regroup(catalog::Catalog& catalog, const Source& source, ResourceKind container, Instant now);

}  // namespace varve::lake
