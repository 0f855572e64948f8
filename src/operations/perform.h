// The way of every call: check it, run it or queue it, and record it.
#pragma once

#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

constexpr FieldInfo kAsUserField = {"as_user", "For an admin: answer as this user would be.", 0,
                                    "NAME"};
constexpr FieldInfo kExportField = {"export",
                                    "On a server, the id of the export that holds the file."};

// The request's field that names a file to write, or null.
const Shape* OutputField(const Operation& operation);

// A remote caller's kAsJob operation is queued, unless the context is already that of its job.
Json Perform(const Operation& operation, Context context, const Json& request);

}  // namespace varve::operations
