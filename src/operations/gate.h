// The one place where an operation's permission is checked.
#pragma once

#include <string>
#include <vector>

#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

// Refuses a caller who is nobody, or whose kind of key may not call the operation.
void CheckCaller(const Description& description, const access::Principal& caller);

// Refuses unless the asker holds the permission on the request's target.
void CheckPermission(const Description& description, const Context& context, const Json& request);

// The datasets that the request names, itself or in its statement.
std::vector<std::string> DatasetsNamed(const Description& description, const Json& request);

}  // namespace varve::operations
