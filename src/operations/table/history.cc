// The operations on a dataset's past.
#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "datasets/erase/erase.h"
#include "datasets/history/diff.h"
#include "datasets/history/row_history.h"
#include "datasets/history/versions.h"
#include "datasets/restore.h"
#include "datasets/seen.h"
#include "operations/define.h"
#include "operations/job_report.h"

namespace varve::operations {
namespace {

struct HistoryRequest {
  std::string name;
  std::optional<int64_t> limit;
  std::optional<std::string> cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.limit, {"limit", "Show only this many of the newest versions."});
    field(self.cursor, catalog::kCursor);
  }
};

struct Erasure {
  Instant erased_at;
  std::string author;
  Version version;
  int64_t rows = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.erased_at, {"erased_at", "When."});
    field(self.author, {"author", "Who did it."});
    field(self.version, {"version", "The latest version at the time."});
    field(self.rows, {"rows", "How many rows it took from that version and earlier ones."});
  }
};

struct HistoryAnswer {
  std::string dataset;
  std::vector<datasets::VersionSummary> versions;
  std::vector<JobReport> unlanded;
  std::vector<Erasure> erasures;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.versions, {"versions", "Newest first. Under a policy, their counts are 0."});
    field(self.unlanded,
          {"unlanded", "Uploads that are pending or have failed, newest first.", kSparse});
    field(self.erasures,
          {"erasures", "The only changes that versions have had, newest first.", kSparse});
    field(self.next_cursor, kNextCursor);
  }
};

// Counts would tell of what is withheld, and a file's name or a key may tell anything.
void Withhold(const datasets::Seen& seen, datasets::VersionSummary& version) {
  version.changeset.files.clear();
  version.changeset.idempotency_key.clear();
  version.changeset.counts = {};
  version.erased = 0;
  if (seen.hides_rows()) version.total = 0;
}

HistoryAnswer History(const Context& context, const HistoryRequest& request) {
  if (request.limit) CheckRange("--limit", *request.limit, 1, INT32_MAX);
  const catalog::Entry entry = EntryNamed(context, request.name);
  std::optional<Version> before;
  if (request.cursor) before = {catalog::CursorNumber(*request.cursor)};
  HistoryAnswer answer{request.name,
                       datasets::History(context.workspace(), entry, request.limit, before)};
  if (!answer.versions.empty() && answer.versions.back().version.value > 1) {
    answer.next_cursor = std::to_string(answer.versions.back().version.value);
  }
  const bool is_restricted = context.asker().under_policy.contains(entry.id);
  for (const datasets::CommitRecord& record : ErasuresOf(context.workspace(), entry)) {
    answer.erasures.push_back({record.committed_at, record.author, record.standing.version,
                               is_restricted ? 0 : record.erased});
  }
  if (is_restricted) {
    const datasets::Dataset dataset = Open(context.workspace(), entry);
    const datasets::Seen seen(context.session, dataset);
    for (datasets::VersionSummary& version : answer.versions) Withhold(seen, version);
  }
  for (datasets::VersionSummary& version : answer.versions) {
    std::erase_if(version.changeset.inputs, [&](const datasets::InputVersion& input) {
      const auto found = catalog::FindById(context.catalog(), input.id);
      return !found || !Sees(context.asker(), *found);
    });
  }
  if (before) return answer;
  for (const jobs::Job& job : UnlandedLoads(context, request.name)) {
    if (job.created_at >= entry.created_at || IsAuthor(context.asker(), job))
      answer.unlanded.push_back(ReportOn(context, job));
  }
  return answer;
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

struct RowRequest {
  std::string name;
  std::vector<std::string> key;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.key,
          {"key", "A value for each column of the key.", kPositional | kNeeded | kPrivate});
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
  return {dataset.name(), FollowRow(context.session, dataset, request.row.key, request.limit)};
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
          BlameRow(context.session, dataset, request.key)};
}

}  // namespace

std::vector<Operation> HistoryOperations() {
  return {
      Define({"versions.list",
              "history",
              "GET /datasets/{name}/versions",
              "List a dataset's versions: who, when and what.",
              {Target::kDataset},
              kAsAnother},
             History),
      Define({"versions.restore",
              "restore",
              "POST /datasets/{name}/versions/{version}/restore",
              "Make a new version with an old one's rows.",
              {Target::kDataset, Permission::kWrite}},
             InSession<datasets::Restore, datasets::RestoreRequest>),
      Define({"versions.name",
              "name",
              "POST /datasets/{name}/version-names",
              "Name a version, for use wherever a version goes.",
              {Target::kDataset, Permission::kWrite},
              kCreates},
             NameVersion),
      Define({"versions.diff",
              "diff",
              "POST /datasets/{name}/diff",
              "Show the rows that differ between two versions.",
              {Target::kDataset},
              kOnlyReads},
             InSession<datasets::Diff, datasets::DiffRequest>),
      Define({"rows.follow",
              "row",
              "GET /datasets/{name}/row-history",
              "Follow one row, by its key, through the versions.",
              {Target::kDataset},
              kAsAnother},
             Follow),
      Define({"rows.blame",
              "blame",
              "GET /datasets/{name}/blame",
              "Show who last changed each cell of a row, and when.",
              {Target::kDataset},
              kAsAnother},
             BlameCells),
  };
}

}  // namespace varve::operations
