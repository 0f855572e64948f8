// The one table of everything that varve can do.
#pragma once

#include <vector>

#include "operations/operation.h"

namespace varve::operations {

// In the order in which help lists them.
std::vector<Operation> AllOperations();

const Operation& OperationNamed(std::string_view name);

}  // namespace varve::operations
