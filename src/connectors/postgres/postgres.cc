#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "connectors/database.h"
#include "connectors/postgres/values.h"

namespace varve::connectors {
namespace {

using postgres::Link;

constexpr size_t kBlockBytes = limits::kMiB;

class Postgres : public Database {
 public:
  Postgres(const Endpoint& endpoint, std::string snapshot)
      : endpoint_(endpoint), snapshot_(std::move(snapshot)) {
    Ready();
  }

  std::string Product() override {
    return "PostgreSQL " + Ask("SHOW server_version").at(0).at(0).value();
  }

  std::vector<Relation> Relations() override {
    std::vector<Relation> relations;
    for (const TextRow& row : Ask(R"sql(
        SELECT nspname, relname, relkind IN ('v', 'm') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
          AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
        ORDER BY 1, 2)sql")) {
      relations.push_back({*row[0], *row[1], row[2] == "t"});
    }
    return relations;
  }

  std::vector<std::string> KeyOf(const Relation& relation) override {
    return FirstColumn(Ask(fmt::format(R"sql(
        SELECT attname FROM pg_constraint, unnest(conkey) WITH ORDINALITY k (number, place), pg_attribute
        WHERE conrelid = {}::regclass AND contype = 'p' AND attrelid = conrelid AND attnum = number
        ORDER BY place)sql",
                                       QuoteText(Quote(relation)))));
  }

  Columns Describe(const std::string& sql) override {
    Columns columns;
    std::vector<std::string> aliases;
    std::vector<size_t> open;
    for (const postgres::Field& field : Ready().Describe(sql)) {
      if (IsOpenNumeric(field)) open.push_back(columns.size());
      aliases.push_back(fmt::format("c{}", columns.size()));
      columns.push_back(ColumnFor(field));
    }
    if (!open.empty())
      MeasureNumerics(fmt::format("({}\n) q ({})", sql, Join(aliases)), open, columns);
    return columns;
  }

  // Describe has found `sql` to be one statement, so it cannot break out of the brackets.
  RowStream Read(const std::string& sql, const Columns& columns) override {
    Ready().Run(fmt::format("COPY ({}\n) TO STDOUT", sql));
    return [this, columns = std::make_shared<const Columns>(columns),
            ended = false] mutable -> RowsTask {
      std::string text;
      text.reserve(kBlockBytes + limits::kKiB);
      int64_t rows = 0;
      while (!ended && text.size() < kBlockBytes) {
        const Link::Copied copied = link_->ReadCopy(text, std::chrono::milliseconds(100));
        ended = copied == Link::Copied::kEnd;
        if (copied == Link::Copied::kMessage) ++rows;
      }
      if (rows == 0) return {};
      return {rows,
              [columns, text = std::move(text)] { return postgres::SplitCopy(text, *columns); }};
    };
  }

  std::vector<TextRow> Ask(const std::string& sql) override { return Ready().Run(sql); }
  std::string QuoteName(std::string_view name) override { return postgres::QuoteName(name); }
  std::string QuoteText(std::string_view text) override { return postgres::QuoteText(text); }

 private:
  // All is read in one transaction. A failure, or a COPY that was dropped, calls for a new one.
  Link& Ready() {
    if (link_ && link_->IsInTransaction()) return *link_;
    link_.emplace(endpoint_).Run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    link_->Run(snapshot_.empty() ? "SELECT 1" : "SET TRANSACTION SNAPSHOT " + QuoteText(snapshot_));
    return *link_;
  }

  // Only the values can tell which decimal holds such a column. If none does, it stays text.
  void MeasureNumerics(const std::string& from, const std::vector<size_t>& open, Columns& columns) {
    std::vector<std::string> measures;
    measures.reserve(open.size());
    for (const size_t column : open) {
      measures.push_back(
          fmt::format("coalesce(max(scale(c{0})), 0), coalesce(max(CASE WHEN scale(c{0}) IS NULL "
                      "AND c{0} IS NOT NULL THEN 99 "
                      "ELSE length(trunc(abs(c{0}))::text) END), 0)",
                      column));
    }
    const TextRow row = Ask(fmt::format("SELECT {} FROM {}", Join(measures), from)).at(0);
    for (size_t i = 0; i < open.size(); ++i) {
      const auto scale = static_cast<int>(ParseInt(*row[2 * i]).value());
      if (scale + ParseInt(*row[2 * i + 1]).value() <= limits::kDecimalDigits) {
        columns[open[i]].type = Type::Decimal(limits::kDecimalDigits, scale);
      }
    }
  }

  Endpoint endpoint_;
  std::string snapshot_;
  std::optional<Link> link_;
};

}  // namespace

std::shared_ptr<Database> OpenPostgres(const Endpoint& endpoint, std::string snapshot) {
  return std::make_shared<Postgres>(endpoint, std::move(snapshot));
}

}  // namespace varve::connectors
