// A table or a query: all of it, or what is past the watermark.
#include <fmt/format.h>

#include "base/names.h"
#include "base/text.h"
#include "connectors/database.h"
#include "datasets/begin.h"
#include "sync/run.h"

namespace varve::sync {
namespace {

std::string WithoutSemicolon(std::string_view sql) {
  while ((sql = Trim(sql)).ends_with(';')) sql.remove_suffix(1);
  return std::string(sql);
}

// The source works the mark out and spells it, so that it compares as the source's own values do.
class Watermark {
 public:
  Watermark(connectors::Database& database, const std::string& sql, const std::string& label,
            bool names_types)
      : database_(database), names_types_(names_types), from_(fmt::format("FROM ({}\n) q", sql)) {
    const Columns columns = database.Describe("SELECT * " + from_ + " WHERE 1 = 0");
    column_ = columns[RequireColumn(columns, label, "--watermark")];
  }

  const std::string& header() const { return column_.name; }

  std::string RowsFrom(const Json& mark) const {
    if (mark.is_null()) return "SELECT * " + from_;
    return fmt::format("SELECT * {0} WHERE {1} >= {2} OR {1} IS NULL", from_, Name(),
                       Literal(mark.text()));
  }

  // It is asked before the rows are read, so a row that comes in between is only read twice.
  Json Next(const Json& mark) const {
    const std::string past =
        mark.is_null() ? "" : fmt::format(" WHERE {} >= {}", Name(), Literal(mark.text()));
    const std::optional<std::string> highest =
        database_.Ask(fmt::format("SELECT max({}) {}{}", Name(), from_, past)).at(0).at(0);
    return highest ? *highest : mark;
  }

 private:
  std::string Name() const { return database_.QuoteName(column_.name); }

  std::string Literal(const std::string& text) const {
    if (column_.type.is_number() && text.find_first_not_of("0123456789.e+-") == std::string::npos)
      return text;
    // Trino does not compare a time with text.
    const bool is_time = column_.type == Type::kDate || column_.type == Type::kTimestamp;
    return (names_types_ && is_time ? column_.type.ToString() + " " : "") +
           database_.QuoteText(text);
  }

  connectors::Database& database_;
  bool names_types_;
  std::string from_;
  Column column_;
};

}  // namespace

void SyncDatabase(Run& run) {
  const Spec& spec = run.spec;
  const datasets::Dataset dataset = run.Open();
  const auto database = OpenDatabase(run.endpoint);
  std::string sql = WithoutSemicolon(spec.query);
  std::vector<std::string> key = spec.key;
  if (!spec.table.empty()) {
    const connectors::Relation table = database->Find(spec.table);
    sql = "SELECT * FROM " + database->Quote(table);
    if (key.empty() && AwaitsColumns(dataset)) key = database->KeyOf(table);
  }
  datasets::LoadRequest request = run.Request(
      dataset, spec.watermark.empty() ? datasets::Mode::kReplace : run.AddingMode(dataset, key));
  request.key = key;
  datasets::Feeding feeding;
  Json at;
  if (!spec.watermark.empty()) {
    const Watermark watermark(*database, sql, spec.watermark,
                              run.endpoint.location.protocol == connectors::Protocol::kTrino);
    const Json mark = run.Reached(dataset)["watermark"];
    at.Set("watermark", watermark.Next(mark));
    sql = watermark.RowsFrom(mark);
    if (request.mode == datasets::Mode::kAppend) feeding.overlap_column = watermark.header();
  }
  run.Load(dataset, request,
           {AnswerAsInput(database, sql, spec.table.empty() ? "the query" : spec.table)}, at,
           feeding);
}

}  // namespace varve::sync
