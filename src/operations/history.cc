// The operations on a dataset's past.
#include "base/range.h"
#include "datasets/history/versions.h"
#include "datasets/restore.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct HistoryRequest {
  std::string name;
  std::optional<int64_t> limit;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.limit, {"limit", "Show only this many of the newest versions."});
  }
};

struct HistoryAnswer {
  std::string dataset;
  std::vector<datasets::VersionSummary> versions;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.versions, {"versions", "Newest first."});
  }
};

HistoryAnswer History(const Context& context, const HistoryRequest& request) {
  if (request.limit) CheckRange("--limit", *request.limit, 1, INT32_MAX);
  const catalog::Entry entry = catalog::RequireLive(context.workspace().catalog, request.name);
  return {request.name, datasets::History(context.workspace(), entry, request.limit)};
}

datasets::Outcome Restore(const Context& context, const datasets::RestoreRequest& request) {
  return datasets::Restore(context.session, request);
}

struct NameVersionRequest {
  std::string name;
  std::string version_name;
  std::optional<std::string> at;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.version_name, {"version_name", "Such as q3_close.", kPositional | kNeeded});
    field(self.at, {"at", "The version to name; by default the latest.", 0, "VERSION"});
  }
};

datasets::VersionName NameVersion(const Context& context, const NameVersionRequest& request) {
  return datasets::NameVersion(context.session, request.name, request.version_name, request.at);
}

}  // namespace

std::vector<Operation> HistoryOperations() {
  return {
      Define({"versions.list", "history", "List a dataset's versions: who, when and what.",
              Permission::kRead},
             History),
      Define({"versions.restore", "restore", "Make a new version with an old one's rows.",
              Permission::kWrite},
             Restore),
      Define({"versions.name", "name", "Name a version, for use wherever a version goes.",
              Permission::kWrite},
             NameVersion),
  };
}

}  // namespace varve::operations
