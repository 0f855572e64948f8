// Finding a version by its number, its name or a moment, and listing them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/history/catch_up.h"

namespace varve::datasets {

// The dataset as `at` found it, under the structure that it had then. `at` is a version, a
// version's name, `latest`, or a moment, which means what was committed by then. With nothing, it
// is the dataset now. Refuses with `no_such_version` or `expired_version`.
Dataset OpenVersion(Workspace& workspace, const catalog::Entry& entry,
                    const std::optional<std::string>& at);
Dataset OpenVersion(Workspace& workspace, const catalog::Entry& entry, Version version);

// The commit that OpenVersion would open.
LoggedRecord FindVersion(Workspace& workspace, const catalog::Entry& entry,
                         const std::optional<std::string>& at);

std::vector<VersionName> VersionNames(Workspace& workspace, const catalog::Entry& entry);
std::set<Version> ExpiredVersions(Workspace& workspace, const catalog::Entry& entry);

// Gives a version a name, for good: a name never moves, so that an answer can be had again.
VersionName NameVersion(const Session& session, std::string_view dataset, const std::string& name,
                        const std::optional<std::string>& at);

struct VersionSummary {
  Version version;
  StructureVersion structure_version;
  LogVersion log_version;
  Instant committed_at;
  Action action = Action::kLoad;
  Changeset changeset;
  int64_t total = 0;
  std::vector<std::string> names;
  bool external = false;
  bool expired = false;
  int64_t erased = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version", "The version."});
    field(self.structure_version, {"structure_version", "The structure it was written under."});
    field(self.log_version, {"log_version", "The number by which a Delta reader opens it."});
    field(self.committed_at, {"committed_at", "When it was made."});
    field(self.action, {"action", "What made it."});
    self.changeset.Fields(field);
    field(self.total, {"total", "How many rows it has."});
    field(self.names, {"names", "The names that it was given."});
    field(self.external, {"external", "Another engine made it."});
    field(self.expired, {"expired", "Its files were given up, so it no longer opens."});
    field(self.erased, {"erased", "How many rows have been erased from it since.", kSparse});
  }
};

// The newest `limit` versions before `before`, or all of them. Newest first.
std::vector<VersionSummary> History(Workspace& workspace, const catalog::Entry& entry,
                                    std::optional<int64_t> limit,
                                    std::optional<Version> before = std::nullopt);

}  // namespace varve::datasets
