// Which of the protocol's features varve can read. log.h has the same for writing.
#pragma once

#include "delta/actions.h"

namespace varve::delta {

// Refuses with `unsupported_feature`, naming all that varve lacks.
void CheckReadable(const Protocol& protocol);

// The same for a table whose log holds more than a Snapshot keeps, or may.
void CheckWriterFeatures(const Protocol& protocol);

}  // namespace varve::delta
