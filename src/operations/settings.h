// What an operator can set about a workspace, whichever door serves it.
#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"

namespace varve::operations {

struct Settings {
  std::string public_url;
  int64_t quota_mb = 0;
  int64_t cache_mb = 256;
  int64_t job_workers = 2;
  int64_t session_hours = 168;
  int64_t export_days = 7;

  void Fields(this auto& self, auto&& field) {
    field(self.public_url, {"public_url", "The address that people use, for links."});
    field(self.quota_mb, {"quota_mb", "The most that the workspace may hold; 0 for no limit."});
    field(self.cache_mb, {"cache_mb", "Memory for cached previews, profiles and answers."});
    field(self.job_workers, {"job_workers", "How many jobs run at once."});
    field(self.session_hours, {"session_hours", "How long a sign-in lasts."});
    field(self.export_days, {"export_days", "How long an export is kept."});
  }
};

}  // namespace varve::operations
