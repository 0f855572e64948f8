#include "operations/asking.h"

#include "base/limits.h"
#include "datasets/question.h"
#include "formats/writer.h"

namespace varve::operations {
namespace {

void Stream(const Context& context, const Rendering& rendering, const QueryAnswer& answer,
            engine::Answer& rows) {
  formats::WriteOptions options{formats::Format::kCsv, rendering.for_spreadsheet, true};
  Download download{.media_type = "text/csv; charset=utf-8", .readings = ToJson(answer.datasets)};
  if (rendering.format == AnswerFormat::kJsonLines) {
    options.format = formats::Format::kJsonLines;
    download.media_type = "application/x-ndjson";
  } else if (rendering.format == AnswerFormat::kArrow) {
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

std::vector<Unmatched> CountUnmatched(const Context& context, const query::BoundNames& bound) {
  std::vector<Unmatched> counts;
  for (const query::Followed& followed : bound.followed) {
    const auto is_the_same = [&](const Unmatched& other) {
      return other.dataset == followed.dataset && other.path == followed.path;
    };
    if (std::ranges::any_of(counts, is_the_same)) continue;
    const std::string key =
        "unmatched " + followed.dataset + followed.unmatched_sql + bound.state_key;
    counts.push_back(
        {followed.dataset, followed.path, followed.to, context.shared.cache.Get(key, [&] {
           engine::Bindings bindings = bound.bindings;
           bindings["#"] = bindings.at(followed.table);
           const auto rows = context.session.runner->Run(engine::Select(followed.unmatched_sql),
                                                         bindings, {}, context.session.watch);
           return query::FirstPage(*rows, 1, SIZE_MAX).rows.front().front().AsInt();
         })});
  }
  return counts;
}

}  // namespace

QueryAnswer Ask(const Context& context, const query::Statement& statement,
                const Rendering& rendering) {
  const datasets::Question question(statement);
  const query::BoundNames bound = question.BindForOneRun(context.session, statement);
  QueryAnswer answer{.datasets = bound.Readings(), .followed = CountUnmatched(context, bound)};
  const auto run = [&] { return question.Run(context.session, bound, statement.Parameters()); };
  const auto first_page = [&] {
    return query::FirstPage(*run(), limits::kAnswerRows,
                            context.IsRemote() ? limits::kAnswerBytes : SIZE_MAX);
  };
  if (context.call.open_stream && rendering.format >= AnswerFormat::kCsv) {
    const auto rows = run();
    Stream(context, rendering, answer, *rows);
    answer.page = query::Page(rows->columns());
  } else if (!question.is_for_trino() && question.is_repeatable() && bound.is_repeatable) {
    answer.page =
        context.shared.cache.Get("query " + bound.state_key + ToJson(statement).Dump(), first_page);
  } else {
    answer.page = first_page();
  }
  return answer;
}

}  // namespace varve::operations
