// The first stage of a scan: finding what is new, what has changed and what has gone.
#pragma once

#include <cstdint>
#include <string>

#include "lake/origin.h"

namespace varve::lake {

struct Relisted {
  int64_t listed = 0;
  int64_t removed = 0;
};

// Marks as pending what is new or has changed, and unsettles the source if anything is. With
// kAllBelow the folder is the top. Where nothing has changed, no resource is written.
Relisted Relist(const Session& session, const std::string& source_id, Origin& origin,
                const std::string& folder, connectors::Depth depth);

}  // namespace varve::lake
