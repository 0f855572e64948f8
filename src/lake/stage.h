// How far a scan has come.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace varve::lake {

enum class StageName { kList, kDiscover, kProfile };
constexpr auto Spellings(StageName) { return Spelled("list", "discover", "profile"); }

enum class StageState { kWaiting, kRunning, kDone, kFailed };
constexpr auto Spellings(StageState) { return Spelled("waiting", "running", "done", "failed"); }

struct Stage {
  StageName stage = StageName::kList;
  StageState state = StageState::kWaiting;
  int64_t done = 0;
  int64_t total = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.stage, {"stage", "Listing, finding schemas and file sets, or profiling."});
    field(self.state, {"state", "Where it stands."});
    field(self.done, {"done", "How many resources it has been through."});
    field(self.total, {"total", "Of how many; 0 while that is unknown."});
  }
};

// None unless the job is the last scan of a source.
std::vector<Stage> StagesOfJob(catalog::Catalog& catalog, const std::string& job_id);

}  // namespace varve::lake
