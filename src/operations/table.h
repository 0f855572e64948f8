// The one table of everything that varve can do.
#pragma once

#include <vector>

#include "operations/operation.h"

namespace varve::operations {

// Where a server answers Delta Sharing's clients.
constexpr std::string_view kSharingRoot = "/delta-sharing";

// In the order in which help lists them.
std::vector<Operation> AllOperations();

const Operation& OperationNamed(std::string_view name);

}  // namespace varve::operations
