// The operations that read datasets.
#include "base/limits.h"
#include "datasets/export.h"
#include "datasets/history/catch_up.h"
#include "datasets/history/versions.h"
#include "formats/writer.h"
#include "operations/define.h"
#include "query/page.h"

namespace varve::operations {
namespace {

enum class AnswerFormat { kTable, kJson, kCsv, kJsonLines };
constexpr auto Spellings(AnswerFormat) { return Spelled("table", "json", "csv", "jsonl"); }

struct QueryRequest {
  query::Statement statement;
  AnswerFormat format = AnswerFormat::kTable;
  bool for_spreadsheet = false;

  void Fields(this auto& self, auto&& field) {
    self.statement.Fields(field);
    field(self.format, {"format", "table and json stop at 10,000 rows; csv and jsonl give all."});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
  }
};

struct QueryAnswer {
  query::Page page;
  std::map<std::string, query::Reading> datasets;

  void Fields(this auto& self, auto&& field) {
    self.page.Fields(field);
    field(self.datasets, {"datasets", "The version of each dataset that was read."});
  }
};

QueryAnswer Query(const Context& context, const QueryRequest& request) {
  const engine::Select select(request.statement.sql);
  const query::BoundNames bound =
      context.resolvers.Bind(context.session.principal, select.tables(), request.statement.scope);
  const auto rows = select.Run(bound.bindings, request.statement.Parameters());
  QueryAnswer answer{query::Page(rows->columns()), bound.readings};
  const bool is_csv = request.format == AnswerFormat::kCsv;
  if (context.stream && (is_csv || request.format == AnswerFormat::kJsonLines)) {
    const auto writer = formats::MakeWriter(
        {is_csv ? formats::Format::kCsv : formats::Format::kJsonLines, request.for_spreadsheet},
        rows->columns(), context.stream);
    while (const Batch batch = rows->Next()) writer->Write(batch);
    writer->Finish();
    return answer;
  }
  for (Batch batch = rows->Next(); batch && answer.page.Add(batch, limits::kAnswerRows);) {
    batch = rows->Next();
  }
  return answer;
}

struct Summary {
  std::string name;
  std::string kind = "delta";
  query::Reading reading;
  int64_t rows = 0;
  std::optional<Instant> purge_at;
  std::string damage;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.kind, {"kind", "Its kind."});
    self.reading.Fields(field);
    field(self.rows, {"rows", "How many rows it has."});
    field(self.purge_at, {"purge_at", "In the trash: when it ends."});
    field(self.damage, {"damage", "Why its log cannot be read.", kSparse});
  }
};

Summary Summarize(const catalog::Entry& entry, const datasets::Standing& standing, Instant now) {
  return {.name = entry.name.ToString(),
          .reading = datasets::ReadingOf(standing, now),
          .rows = standing.rows,
          .purge_at = entry.purge_at};
}

struct ListRequest {
  bool trash = false;

  void Fields(this auto& self, auto&& field) {
    field(self.trash, {"trash", "List the trashed datasets instead."});
  }
};

struct Listing {
  std::vector<Summary> datasets;

  void Fields(this auto& self, auto&& field) { field(self.datasets, {"datasets", "By name."}); }
};

Listing List(const Context& context, const ListRequest& request) {
  datasets::Workspace& workspace = context.workspace();
  const Instant now = workspace.clock();
  const auto state = request.trash ? catalog::State::kTrashed : catalog::State::kLive;
  Listing listing;
  for (const catalog::Entry& entry : catalog::ListEntries(workspace.catalog, state)) {
    if (entry.purge_at && *entry.purge_at <= now) continue;
    try {
      listing.datasets.push_back(Summarize(entry, CatchUp(workspace, entry).record.standing, now));
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      listing.datasets.emplace_back(Summarize(entry, {}, now)).damage = error.message;
    }
  }
  return listing;
}

struct ShowRequest {
  std::string name;
  std::optional<std::string> at;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.at, {"at", "A version, its name, or a moment; by default now.", 0, "VERSION"});
  }
};

struct Details {
  Summary summary;
  std::string id;
  std::string owner;
  Instant created_at;
  std::string location;
  LogVersion log_version;
  int64_t files = 0;
  int64_t bytes = 0;
  std::optional<datasets::Structure> structure;

  void Fields(this auto& self, auto&& field) {
    self.summary.Fields(field);
    field(self.id, {"id", "Its id."});
    field(self.owner, {"owner", "Who created it."});
    field(self.created_at, {"created_at", "When."});
    field(self.location, {"location", "Where a Delta reader opens it."});
    field(self.log_version, {"log_version", "Delta's number for this state of it."});
    field(self.files, {"files", "How many data files hold its rows."});
    field(self.bytes, {"bytes", "Their size."});
    field(self.structure, {"structure", "Its structure, once one is approved."});
  }
};

Details Show(const Context& context, const ShowRequest& request) {
  datasets::Workspace& workspace = context.workspace();
  const catalog::Entry entry = catalog::RequireLive(workspace.catalog, request.name);
  const datasets::Dataset dataset = OpenVersion(workspace, entry, request.at);
  Details details{.summary = Summarize(entry, dataset.standing(), workspace.clock()),
                  .id = entry.id,
                  .owner = entry.owner,
                  .created_at = entry.created_at,
                  .location = workspace.storage.Locate(dataset.table.folder),
                  .log_version = dataset.snapshot.version,
                  .files = std::ssize(dataset.snapshot.files)};
  for (const delta::DataFile& file : dataset.snapshot.files) details.bytes += file.size;
  if (dataset.HasStructure()) details.structure = dataset.structure();
  return details;
}

datasets::Exported Export(const Context& context, const datasets::ExportRequest& request) {
  return datasets::Export(context.workspace(), request);
}

}  // namespace

std::vector<Operation> ReadingOperations() {
  return {
      Define({"query.run", "query", "Answer one SELECT, at the latest or any version.",
              Permission::kRead},
             Query),
      Define({"datasets.list", "list", "List the datasets.", Permission::kRead}, List),
      Define({"datasets.show", "show", "Show a dataset's structure, size and location.",
              Permission::kRead},
             Show),
      Define({"datasets.export", "export", "Write any version of a dataset as a file.",
              Permission::kRead},
             Export),
  };
}

}  // namespace varve::operations
