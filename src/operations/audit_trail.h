// Which calls the audit log keeps, and what it keeps of each: writes, grants and sign-ins, whether
// they were done or refused, downloads, and looks as another user.
#pragma once

#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

// What they record has happened, so neither throws.
void AuditAnswer(const Operation& operation, const Context& context, const Json& request,
                 const Json& answer);
void AuditRefusal(const Operation& operation, const Context& context, const Json& request,
                  const Error& error);

}  // namespace varve::operations
