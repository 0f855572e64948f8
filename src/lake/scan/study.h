// Reading one file or table, for its fields and their figures.
#pragma once

#include "lake/figures.h"
#include "lake/origin.h"
#include "lake/schema.h"

namespace varve::lake {

struct Study {
  Resource resource;  // With its format and records, or its failure.
  Schema schema;
  Profile profile;
};

// A file is read whole, and of a table the first rows. Documents and media are not read at all.
// It throws only what stops a scan, and does not touch the catalog.
Study StudyResource(const Session& session, Origin& origin, const formats::ReadOptions& options,
                    Resource resource);

}  // namespace varve::lake
