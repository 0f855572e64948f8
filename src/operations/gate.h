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

// Refuses with `wrong_kind` a metric.
void RequireOwnPlace(const catalog::Entry& entry);

// The datasets that the request names, or that its statement reads by any way.
std::vector<std::string> DatasetsRead(const Description& description, const Context& context,
                                      const Json& request);

}  // namespace varve::operations
