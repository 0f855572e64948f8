// Naming, in SQL, what stays where it is.
#pragma once

#include "datasets/workspace.h"

namespace varve::lake {

// Makes "FOLDER/PATH", linked datasets and data objects usable in statements, and keeps a dataset
// from losing a column on which a data object joins. It comes after the models' own registering.
void RegisterKinds(datasets::Workspace& workspace, query::Resolvers& resolvers);

}  // namespace varve::lake
