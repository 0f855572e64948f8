// The operations that write rows to a file, and that look after those files on a server.
#include <arrow/record_batch.h>

#include "access/rights.h"
#include "datasets/export.h"
#include "datasets/output_file.h"
#include "datasets/question.h"
#include "jobs/job.h"
#include "models/derived.h"
#include "operations/define.h"
#include "operations/download.h"

namespace varve::operations {
namespace {

datasets::Exported Export(const Context& context, const datasets::ExportRequest& request) {
  if (!request.at) models::Refresh(context.session, EntryNamed(context, request.name));
  return datasets::Export(context.session, request);
}

struct QueryExportRequest {
  query::Statement statement;
  std::string file;
  std::optional<formats::Format> format;
  bool for_spreadsheet = false;

  void Fields(this auto& self, auto&& field) {
    self.statement.Fields(field);
    field(self.file,
          {"file", "The file to write.", kPositional | kNeeded | kLocalPath | kOutputPath});
    field(self.format, {"format", "By default, what the file's extension says."});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
  }
};

struct QueryExported {
  std::string file;
  formats::Format format = formats::Format::kCsv;
  int64_t rows = 0;
  int64_t bytes = 0;
  std::map<std::string, query::Reading> datasets;

  void Fields(this auto& self, auto&& field) {
    field(self.file, {"file", "The file that was written."});
    field(self.format, {"format", "Its format."});
    field(self.rows, {"rows", "How many rows it holds."});
    field(self.bytes, {"bytes", "Its size."});
    field(self.datasets, {"datasets", "The version of each dataset that was read."});
  }
};

QueryExported ExportQuery(const Context& context, const QueryExportRequest& request) {
  const query::Statement& statement = request.statement;
  QueryExported exported{request.file, datasets::OutputFormat(request.file, request.format)};
  const datasets::Question question(statement);
  const query::BoundNames bound =
      question.Bind(context.workspace(), context.session.Asking(), statement.scope);
  const auto rows = question.Run(context.session, bound, statement.Parameters());
  datasets::OutputFile output(request.file, {exported.format, request.for_spreadsheet},
                              rows->columns());
  while (const Batch batch = rows->Next()) {
    const int64_t before = output.bytes();
    output.Write(batch);
    if (context.IsRemote() && context.workspace().storage.IsFolder()) {
      context.shared.quota.Spend(output.bytes() - before);
    } else if (context.IsRemote()) {
      context.shared.quota.CheckRoom(output.bytes());  // None of it is in the bucket yet.
    }
    exported.rows += batch->num_rows();
  }
  exported.bytes = output.Publish();
  exported.datasets = bound.Readings();
  return exported;
}

struct Listed {
  jobs::Export file;
  std::string kind;

  void Fields(this auto& self, auto&& field) {
    field(self.file.id, {"id", "Its id."});
    field(self.file.name, {"name", "The file's name."});
    field(self.kind, {"kind", "What it holds: dataset, query, findings, rejects or, else, file."});
    field(self.file.bytes, {"bytes", "Its size."});
    field(self.file.created_at, {"created_at", "When it was made."});
    field(self.file.expires_at, {"expires_at", "When it is removed."});
  }
};

struct Listing {
  std::vector<Listed> exports;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.exports, {"exports", "Newest first."});
    field(self.next_cursor, kNextCursor);
  }
};

// An export has the id of the job that made it.
std::string KindOf(const Context& context, const jobs::Export& file) {
  static const std::map<std::string, std::string> kinds = {{"datasets.export", "dataset"},
                                                           {"exports.create", "query"},
                                                           {"findings.export", "findings"},
                                                           {"datasets.load", "rejects"}};
  const auto kind =
      kinds.find(jobs::FindJob(context.catalog(), file.id).value_or(jobs::Job()).operation);
  return kind == kinds.end() ? "file" : kind->second;
}

Listing List(const Context& context, const OwnOrAll& request) {
  std::vector<jobs::Export> page;
  Listing listing{.next_cursor = context.exports().List(request.UserId(context), request.paging,
                                                        context.Now(), page)};
  for (const jobs::Export& file : page) listing.exports.push_back({file, KindOf(context, file)});
  return listing;
}

Downloaded Get(const Context& context, const IdRequest& request) {
  jobs::Exports exports = context.exports();
  const jobs::Export file =
      exports.Require(context.asker().identity.user_id, request.id, context.Now());
  exports.CheckStillAllowed(context.asker(), file);
  return SendFile(context, file.name, *exports.Open(file));
}

Removed Delete(const Context& context, const IdRequest& request) {
  const jobs::Export file = context.exports().Require(
      IsAdmin(context.asker()) ? "" : context.asker().identity.user_id, request.id, context.Now());
  context.exports().Remove(file);
  return {file.name};
}

}  // namespace

std::vector<Operation> ExportOperations() {
  return {
      Define({"datasets.export",
              "export",
              "POST /datasets/{name}/exports",
              "Write any version of a dataset as a file.",
              {Target::kDataset},
              kAsJob | kOnlyReads},
             Export),
      Define({"exports.create",
              "exports create",
              "POST /exports",
              "Write every row of a query's answer as a file.",
              {Target::kStatement},
              kAsJob | kOnlyReads},
             ExportQuery),
      Define({"exports.list",
              "exports list",
              "GET /exports",
              "List the files that a server holds for you.",
              {Target::kSelf}},
             List),
      Define({"exports.download",
              "exports download",
              "GET /exports/{id}",
              "Download one of them.",
              {Target::kSelf},
              kGivesBytes},
             Get),
      Define({"exports.delete",
              "exports delete",
              "DELETE /exports/{id}",
              "Remove one of them.",
              {Target::kSelf}},
             Delete),
  };
}

}  // namespace varve::operations
