// The operations that answer SQL.
#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "datasets/question.h"
#include "datasets/write/transaction.h"
#include "operations/asking.h"
#include "operations/define.h"
#include "query/past_queries.h"

namespace varve::operations {
namespace {

struct QueryRequest {
  query::Statement statement;
  Rendering rendering;
  bool only_dataset = false;
  bool unlisted = false;

  void Fields(this auto& self, auto&& field) {
    self.statement.Fields(field);
    self.rendering.Fields(field);
    field(self.only_dataset,
          {"only_dataset", "Refuse to read any dataset but the one in --dataset."});
    field(self.unlisted, {"unlisted", "Keep it out of your history of queries."});
  }
};

void CheckReadsOnlyItsDataset(const datasets::Question& question, const query::Scope& scope) {
  if (!scope.dataset)
    throw UsageError("--only-dataset needs to know which.", "Add --dataset NAME.");
  for (const std::string& table : question.tables()) {
    if (query::RealName(table, scope) == Lower(*scope.dataset)) continue;
    throw Refusal("sql_not_allowed",
                  fmt::format("This query may read only {}, and it names {}.",
                              Shorten(*scope.dataset), Shorten(table)),
                  "To join datasets, use the workspace's SQL editor, or leave out --only-dataset.");
  }
}

QueryAnswer Query(const Context& context, const QueryRequest& request) {
  const query::Statement& statement = request.statement;
  const Instant began = context.Now();
  const auto remember = [&](const std::string& outcome) {
    if (context.call.principal.identity.user_id.empty() || request.unlisted ||
        outcome == "sql_too_long" || outcome == "overloaded")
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
    if (request.only_dataset)
      CheckReadsOnlyItsDataset(datasets::Question(statement), statement.scope);
    QueryAnswer answer = Ask(context, statement, request.rendering);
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
