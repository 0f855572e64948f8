// The one table of everything that varve can do.
#pragma once

#include <vector>

#include "operations/operation.h"

namespace varve::operations {

// It calls the others, and so is declared here.
std::vector<Operation> FindingOperations();

// In the order in which help lists them.
std::vector<Operation> AllOperations();

const Operation& OperationNamed(std::string_view name);

}  // namespace varve::operations
