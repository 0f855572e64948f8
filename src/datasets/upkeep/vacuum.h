// Removing what nothing needs: what interrupted writes left, and versions that the owner gives up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct VacuumRequest {
  std::optional<std::string> name;
  std::optional<std::string> drop_before;
  std::optional<int64_t> keep;
  bool dry_run = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset; by default, the whole workspace.", kPositional});
    field(self.drop_before,
          {"drop_before", "Give up the versions older than this one.", 0, "VERSION"});
    field(self.keep, {"keep", "Give up all but this many of the newest versions."});
    field(self.dry_run, {"dry_run", "Say what would go, and remove nothing."});
  }
};

struct Vacuumed {
  bool dry_run = false;
  int64_t files = 0;
  int64_t bytes = 0;
  int64_t too_young = 0;
  std::vector<Version> expired;
  std::vector<VersionName> spared;
  std::vector<Version> pinned;
  std::vector<std::string> purged;

  void Fields(this auto& self, auto&& field) {
    field(self.dry_run, {"dry_run", "Nothing was removed; this is what would be."});
    field(self.files, {"files", "How many files were removed."});
    field(self.bytes, {"bytes", "Their size."});
    field(self.too_young,
          {"too_young", "Stray files that were left, as a write may be using them."});
    field(self.expired, {"expired", "The versions that were given up."});
    field(self.spared, {"spared", "Those that were kept because they have a name."});
    field(self.pinned,
          {"pinned", "Those that were kept because a view is pinned to them.", kSparse});
    field(self.purged, {"purged", "Datasets whose days in the trash were over."});
  }
};

// A stray file goes only once it is a day old, which no write outlasts. Named versions and the
// latest are never given up.
Vacuumed Vacuum(const Session& session, const VacuumRequest& request);

}  // namespace varve::datasets
