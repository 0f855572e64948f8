#include "connectors/database.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"

namespace varve::connectors {
namespace {

class AnswerSource : public formats::Source {
 public:
  AnswerSource(std::shared_ptr<Database> database, std::string sql)
      : database_(std::move(database)), sql_(std::move(sql)), columns_(database_->Describe(sql_)) {
    if (!columns_.empty() && columns_.size() <= limits::kColumns) return;
    throw Refusal(
        "no_columns", fmt::format("The source gives {}.", Counted(std::ssize(columns_), "column")),
        fmt::format("Give a SELECT of from 1 to {}.", Counted(limits::kColumns, "column")));
  }

  formats::Format format() const override { return formats::Format::kArrow; }
  Json detected() const override { return Json::Object(); }
  std::vector<std::string> notes() const override { return {}; }

  std::optional<formats::RawBlock> Declared() const override {
    return TextRows(columns_.size()).Typed(columns_);
  }

  formats::RawStream Open() const override {
    return [this, next = database_->Read(sql_, columns_),
            rows = int64_t{0}] mutable -> Task<formats::RawBlock> {
      RowsTask task = next();
      if (!task.make) return nullptr;
      return [this, make = std::move(task.make),
              before = std::exchange(rows, rows + task.rows)] mutable {
        formats::RawBlock block = make().Typed(columns_);
        for (int64_t& line : block.lines) line += before;
        return block;
      };
    };
  }

 private:
  std::shared_ptr<Database> database_;
  std::string sql_;
  Columns columns_;
};

}  // namespace

std::string Database::Quote(const Relation& relation) {
  return (relation.schema.empty() ? "" : QuoteName(relation.schema) + ".") +
         QuoteName(relation.name);
}

Relation Database::Find(std::string_view name) {
  const std::vector<Relation> all = Relations();
  for (const bool exactly : {true, false}) {
    const auto is_it = [&](const std::string& text) {
      return exactly ? text == name : EqualIgnoringCase(text, name);
    };
    std::vector<Relation> found;
    std::ranges::copy_if(all, std::back_inserter(found), [&](const Relation& each) {
      return is_it(each.name) || is_it(each.FullName());
    });
    if (found.size() == 1) return found.front();
    if (found.empty()) continue;
    throw Refusal(
        "ambiguous",
        fmt::format("The source has {} and {}.", found[0].FullName(), found[1].FullName()),
        "Give one of those names.");
  }
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Relation& relation : all) names.push_back(relation.name);
  throw Refusal(
      "not_found",
      fmt::format("The source has no table or view {} that its user can read.", Shorten(name)),
      Suggestion(name, names) +
          (names.empty() ? "It shows none at all." : fmt::format("It has {}.", ListSome(names))));
}

std::string Enclosed(std::string_view text, char quote) {
  std::string enclosed(1, quote);
  for (const char c : text) enclosed.append(c == quote ? 2 : 1, c);
  return enclosed + quote;
}

std::vector<std::string> FirstColumn(const std::vector<TextRow>& rows) {
  std::vector<std::string> values;
  values.reserve(rows.size());
  for (const TextRow& row : rows) values.push_back(row.at(0).value_or(""));
  return values;
}

std::shared_ptr<Database> OpenDatabase(const Endpoint& endpoint) {
  switch (endpoint.location.protocol) {
    case Protocol::kPostgres:
      return OpenPostgres(endpoint);
    case Protocol::kMysql:
      return OpenMysql(endpoint);
    case Protocol::kSqlite:
      return OpenSqlite(endpoint);
    case Protocol::kOdbc:
      return OpenOdbc(endpoint);
    case Protocol::kTrino:
      return OpenTrino(endpoint);
    default:
      throw Refusal("wrong_kind", "That connection leads to no database.", "Give another.");
  }
}

formats::Input AnswerAsInput(std::shared_ptr<Database> database, std::string sql,
                             std::string name) {
  return {.name = std::move(name),
          .open = [database = std::move(database),
                   sql = std::move(sql)](const formats::SourceContext&) {
            return std::make_unique<AnswerSource>(database, sql);
          }};
}

}  // namespace varve::connectors
