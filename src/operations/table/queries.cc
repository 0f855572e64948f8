// The operations that answer SQL.
#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "datasets/write/transaction.h"
#include "formats/writer.h"
#include "operations/define.h"
#include "query/page.h"
#include "query/past_queries.h"

namespace varve::operations {
namespace {

enum class AnswerFormat { kTable, kJson, kCsv, kJsonLines, kArrow };
constexpr auto Spellings(AnswerFormat) { return Spelled("table", "json", "csv", "jsonl", "arrow"); }

struct QueryRequest {
  query::Statement statement;
  AnswerFormat format = AnswerFormat::kTable;
  bool for_spreadsheet = false;
  bool only_dataset = false;
  bool unlisted = false;

  void Fields(this auto& self, auto&& field) {
    self.statement.Fields(field);
    field(self.format,
          {"format", "table and json stop at 10,000 rows; csv, jsonl and arrow give all."});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
    field(self.only_dataset,
          {"only_dataset", "Refuse to read any dataset but the one in --dataset."});
    field(self.unlisted, {"unlisted", "Keep it out of your history of queries."});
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

void Stream(const Context& context, const QueryRequest& request, const query::BoundNames& bound,
            engine::Answer& rows) {
  formats::WriteOptions options{formats::Format::kCsv, request.for_spreadsheet, true};
  Download download{.media_type = "text/csv; charset=utf-8", .readings = ToJson(bound.readings)};
  if (request.format == AnswerFormat::kJsonLines) {
    options.format = formats::Format::kJsonLines;
    download.media_type = "application/x-ndjson";
  } else if (request.format == AnswerFormat::kArrow) {
    options.format = formats::Format::kArrow;
    download.media_type = "application/vnd.apache.arrow.stream";
  }
  // Most faults show by the first batch, while they can still be a proper refusal.
  Batch batch = rows.Next();
  const auto writer =
      formats::MakeWriter(options, rows.columns(), context.call.open_stream(download));
  for (; batch; batch = rows.Next()) writer->Write(batch);
  writer->Finish();
}

void CheckReadsOnlyItsDataset(const engine::Select& select, const query::Scope& scope) {
  if (!scope.dataset)
    throw UsageError("--only-dataset needs to know which.", "Add --dataset NAME.");
  for (const std::string& table : select.tables()) {
    if (query::RealName(table, scope) == Lower(*scope.dataset)) continue;
    throw Refusal("sql_not_allowed",
                  fmt::format("This query may read only {}, and it names {}.",
                              Shorten(*scope.dataset), Shorten(table)),
                  "To join datasets, use the workspace's SQL editor, or leave out --only-dataset.");
  }
}

QueryAnswer Answer(const Context& context, const QueryRequest& request) {
  const query::Statement& statement = request.statement;
  const engine::Select select(statement.sql);
  if (request.only_dataset) CheckReadsOnlyItsDataset(select, statement.scope);
  const query::BoundNames bound =
      context.resolvers.Bind(context.asker(), select.tables(), statement.scope);
  const auto run = [&] {
    return context.session.runner->Run(select, bound.bindings, statement.Parameters(),
                                       context.session.watch);
  };
  if (context.call.open_stream && request.format >= AnswerFormat::kCsv) {
    const auto rows = run();
    Stream(context, request, bound, *rows);
    return {query::Page(rows->columns()), bound.readings};
  }
  const auto first_page = [&] {
    return query::FirstPage(*run(), limits::kAnswerRows,
                            context.IsRemote() ? limits::kAnswerBytes : SIZE_MAX);
  };
  if (!select.is_repeatable()) return {first_page(), bound.readings};
  const std::string key = "query " + bound.state_key + ToJson(statement).Dump();
  return {context.shared.cache.Get(key, first_page), bound.readings};
}

QueryAnswer Query(const Context& context, const QueryRequest& request) {
  const query::Statement& statement = request.statement;
  const Instant began = context.Now();
  const auto remember = [&](const std::string& outcome) {
    if (!context.IsRemote() || request.unlisted || outcome == "sql_too_long" ||
        outcome == "overloaded")
      return;
    const bool names_one =
        statement.scope.dataset && statement.scope.dataset->size() <= limits::kDatasetNameLength;
    datasets::AfterLanding([&] {
      query::Remember(context.catalog(),
                      {context.NewId(), context.call.principal.identity.user_id, began,
                       statement.sql, names_one ? statement.scope.dataset : std::nullopt,
                       (context.Now().micros - began.micros) / 1'000, outcome});
    });
  };
  try {
    QueryAnswer answer = Answer(context, request);
    remember("done");
    return answer;
  } catch (const Error& error) {
    remember(error.code);
    throw;
  }
}

struct PastRequest {
  std::string dataset;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "Only those in which `dataset` stood for this.", 0, "NAME"});
    self.paging.Fields(field);
  }
};

struct PastQueries {
  std::vector<query::PastQuery> queries;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.queries, {"queries", "Newest first."});
    field(self.next_cursor, kNextCursor);
  }
};

PastQueries ListPast(const Context& context, const PastRequest& request) {
  PastQueries past;
  past.next_cursor = SelectNewest(context.catalog(), "user_id = $1 AND ($2 = '' OR dataset = $2)",
                                  {context.asker().identity.user_id, request.dataset},
                                  request.paging, past.queries);
  return past;
}

}  // namespace

std::vector<Operation> QueryOperations() {
  return {
      Define({"query.run",
              "query",
              "POST /query",
              "Answer one SELECT, at the latest or any version.",
              {Target::kStatement},
              kOnlyReads | kGivesRows | kAsAnother},
             Query),
      Define({"queries.list",
              "queries",
              "GET /queries",
              "List the queries that you have sent to a server.",
              {Target::kSelf}},
             ListPast),
  };
}

}  // namespace varve::operations
