#include "datasets/explore/preview.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/cells.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "datasets/seen.h"
#include "engine/sql_text.h"
#include "query/resolvers.h"

namespace varve::datasets {
namespace {

std::string OrderClause(const Structure& structure, const std::vector<std::string>& sort,
                        bool reversed) {
  const auto term = [&](const std::string& name, bool downward) {
    return fmt::format("{} {} NULLS {}", engine::QuoteName(name),
                       downward == reversed ? "ASC" : "DESC", reversed ? "FIRST" : "LAST");
  };
  if (sort.empty()) return "";
  std::vector<std::string> terms;
  for (std::string_view label : sort) {
    const bool downward = label.ends_with(":desc");
    if (downward || label.ends_with(":asc")) label = label.substr(0, label.rfind(':'));
    const Column& column = structure.columns[RequireColumn(structure.columns, label, "--sort")];
    terms.push_back(term(column.name, downward));
  }
  for (const std::string& name :
       structure.key.empty() ? NamesOf(structure.columns) : structure.key) {
    terms.push_back(term(name, false));
  }
  return "ORDER BY " + Join(terms);
}

}  // namespace

Preview PreviewOf(const Session& session, const Dataset& dataset, const PreviewOptions& options) {
  CheckRange("--limit", options.limit, 0, limits::kAnswerRows);
  CheckRange("--offset", options.offset, 0, INT64_MAX / 4);
  RequireStructure(dataset);
  const Seen seen(session, dataset);
  const Structure& structure = seen.layout().structure;
  const engine::Parameters parameters =
      query::Statement{.sql = options.where, .parameters = options.parameters}.Parameters();
  Preview preview;
  std::string from = "FROM dataset";
  if (Trim(options.where).empty()) {
    preview.total = seen.CountRows();
  } else {
    engine::CheckCondition(options.where);
    from += fmt::format(" WHERE ({}\n)", options.where);
    const Batch count = seen.Ask("SELECT count(*) " + from, parameters)->Next();
    preview.total = CellJson(*count->column(0), 0, Type::kInt64).AsInt();
  }
  // Sorting costs by the offset, so a late page is read from the other end.
  const int64_t size = std::clamp(preview.total - options.offset, int64_t{0}, options.limit);
  const bool reversed = !options.sort.empty() && size > 0 && options.offset > preview.total / 2;
  std::string sql =
      fmt::format("{} {} LIMIT {} OFFSET {}", from, OrderClause(structure, options.sort, reversed),
                  size, reversed ? preview.total - options.offset - size : options.offset);
  if (reversed) sql = fmt::format("FROM ({}) {}", sql, OrderClause(structure, options.sort, false));
  preview.page = query::FirstPage(*seen.Ask(sql, parameters), options.limit, limits::kAnswerBytes);
  preview.page.truncated = options.offset + std::ssize(preview.page.rows) < preview.total;
  return preview;
}

}  // namespace varve::datasets
