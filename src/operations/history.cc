// The operations on a dataset's past.
#include "base/limits.h"
#include "base/range.h"
#include "datasets/history/diff.h"
#include "datasets/history/row_history.h"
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

datasets::Difference Diff(const Context& context, const datasets::DiffRequest& request) {
  return datasets::Diff(context.workspace(), request);
}

struct RowRequest {
  std::string name;
  std::vector<std::string> key;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.key, {"key", "A value for each column of the key.", kPositional | kNeeded});
  }
};

struct FollowRequest {
  RowRequest row;
  int64_t limit = 20;

  void Fields(this auto& self, auto&& field) {
    self.row.Fields(field);
    field(self.limit, {"limit", "How many of the latest versions to look at; by default 20."});
  }
};

struct RowAnswer {
  std::string dataset;
  std::vector<datasets::RowVersion> versions;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.versions, {"versions", "Those that have the row or removed it, newest first."});
  }
};

RowAnswer Follow(const Context& context, const FollowRequest& request) {
  CheckRange("--limit", request.limit, 1, limits::kAnswerRows);
  const datasets::Dataset dataset = OpenStructured(context.workspace(), request.row.name);
  return {dataset.name(), FollowRow(context.workspace(), dataset, request.row.key, request.limit)};
}

struct BlameAnswer {
  std::string dataset;
  Version version;
  std::vector<datasets::CellBlame> cells;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.version, {"version", "Its version."});
    field(self.cells, {"cells", "Each cell of the row, with its last change."});
  }
};

BlameAnswer BlameCells(const Context& context, const RowRequest& request) {
  const datasets::Dataset dataset = OpenStructured(context.workspace(), request.name);
  return {dataset.name(), dataset.standing().version,
          BlameRow(context.workspace(), dataset, request.key)};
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
      Define({"versions.diff", "diff", "Show the rows that differ between two versions.",
              Permission::kRead},
             Diff),
      Define({"rows.follow", "row", "Follow one row, by its key, through the versions.",
              Permission::kRead},
             Follow),
      Define({"rows.blame", "blame", "Show who last changed each cell of a row, and when.",
              Permission::kRead},
             BlameCells),
  };
}

}  // namespace varve::operations
